; run: against-ptx
; Two registers share no byte, whatever their names say.
; check: refuted
define ptx_kernel void @k(ptr addrspace(1) %p) {
  %a = alloca i32
  store i32 7, ptr %a
  %x = load i32, ptr %a
  store i32 %x, ptr addrspace(1) %p
  ret void
}
