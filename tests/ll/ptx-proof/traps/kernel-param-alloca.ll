; run: against-ptx
; A kernel's parameter is no place for an alloca.
; check: there is no model of the address of a scalar parameter

define ptx_kernel void @f(i32 %x, ptr addrspace(1) %q) {
  %a = alloca i32
  store i32 %x, ptr %a
  %t = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  store i32 %t, ptr %a
  %v = load i32, ptr %a
  store i32 %v, ptr addrspace(1) %q
  ret void
}
