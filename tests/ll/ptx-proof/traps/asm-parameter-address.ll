; run: against-ptx
; The address is in the parameter space, and is not generic.
; check: unknown

target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @k(ptr addrspace(1) %p, ptr byval(i32) align 4 "nvvm.grid_constant" %s) {
  %q = addrspacecast ptr %s to ptr addrspace(101)
  %i = ptrtoint ptr addrspace(101) %q to i64
  %v = call i32 asm "ld.param.u32 $0,[$1];", "=r,l"(i64 %i)
  store i32 %v, ptr addrspace(1) %p, align 4
  ret void
}
