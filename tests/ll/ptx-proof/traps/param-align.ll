; run: against-ptx
; The alignment decides where the host puts the argument.
; check: @f has a parameter or result that is passed otherwise

define ptx_kernel void @f(i8 %c, [2 x i64] %a, ptr addrspace(1) %q) {
  %v = extractvalue [2 x i64] %a, 0
  store i64 %v, ptr addrspace(1) %q
  ret void
}
