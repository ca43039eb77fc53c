; run: against-ptx
; ptxas applies what it knows of the register on one path to the other.
; check: set on some paths only

target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @k(ptr addrspace(1) %p, ptr addrspace(1) %q, i32 %a, i32 %b)  {
e:
%i = call i32 asm sideeffect "{.reg .pred t;setp.eq.u32 t,$1,0;@t ld.volatile.global.u8 $0,[$2];}", "=r,r,l"(i32 %a, ptr addrspace(1) %q)
%f = and i32 %i, 255
store volatile i32 %f, ptr addrspace(1) %p
ret void
}
