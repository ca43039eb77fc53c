; run: against-ptx
; `fns` with a base over 31 is undefined, so nothing is known of its result.
; check: what is stored
target triple = "nvptx64-nvidia-cuda"

define void @f(ptr addrspace(1) %o, i32 %a, i32 %b, i64 %c) {
  store i32 -1, ptr addrspace(1) %o
  ret void
}
