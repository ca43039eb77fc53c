; expect: refuted
; why: The address is only known to be 4-byte aligned, and the merged store claims 8.
target datalayout = "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

define void @src(ptr %p) {
  %hi = getelementptr inbounds i8, ptr %p, i64 4
  store i32 1, ptr %p, align 4
  store i32 2, ptr %hi, align 4
  ret void
}

define void @tgt(ptr %p) {
  store i64 8589934593, ptr %p, align 8
  ret void
}
