target datalayout = "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

define void @put(ptr %p, ptr %s, i1 %c) {
  store ptr %p, ptr %s, align 8, !captures !0
  ret void
}

!0 = !{!"address"}
