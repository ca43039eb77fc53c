; run: against-ptx
; The `%` of two literals is unsigned to ptxas, so a shift of it brings in zeros.
; check: byte o[3] is 0xff in the source
target triple = "nvptx64-nvidia-cuda"

define void @f(ptr addrspace(1) %o, i32 %a, i32 %b, i64 %c) {
  store i32 -1, ptr addrspace(1) %o
  ret void
}
