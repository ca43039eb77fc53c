; run: against-ptx
; ptxas may give each read of an unset register another value.
; check: does not start as a constant
define ptx_kernel void @k(ptr addrspace(1) %p) {
  %a = alloca i32
  %x = load i32, ptr %a
  %y = freeze i32 %x
  store volatile i32 %y, ptr addrspace(1) %p
  store volatile i32 %y, ptr addrspace(1) %p
  ret void
}
