; run: against-ptx
; ptxas keeps the complement of a borrow, in asm too.
; check: refuted

target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @k(ptr addrspace(1) %p, ptr addrspace(1) %q, i32 %a, i32 %b)  {
e:
%v = call i32 asm "{.reg .u32 t;sub.cc.u32 t,1,2;addc.u32 $0,0,0;}", "=r"()
store i32 %v, ptr addrspace(1) %p
ret void
}
