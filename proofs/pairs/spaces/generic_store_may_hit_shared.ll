; expect: refuted
; why: A device function's generic argument may point at the shared word.
target datalayout = "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

define i32 @src(ptr %p, ptr addrspace(3) %s, i32 %x) {
  store i32 %x, ptr addrspace(3) %s, align 4
  store i32 0, ptr %p, align 4
  %v = load i32, ptr addrspace(3) %s, align 4
  ret i32 %v
}

define i32 @tgt(ptr %p, ptr addrspace(3) %s, i32 %x) {
  store i32 %x, ptr addrspace(3) %s, align 4
  store i32 0, ptr %p, align 4
  ret i32 %x
}
