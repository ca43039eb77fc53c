; run: against-ptx
; ptxas takes `%x05` for `%x5`, though it is declared by itself.
; check: is not declared

define ptx_kernel void @k(ptr addrspace(1) %o, i32 %a, i32 %b, i64 %c) {
  store i32 %a, ptr addrspace(1) %o
  ret void
}
