; run: opt --passes= --emit=ptx
; If the output were left unset, ptxas would drop the mask.
; check: , 0;
; check: @t ld.volatile
; check: and.b32
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @k(ptr addrspace(1) %p, ptr addrspace(1) %q, i32 %a, i32 %b)  {
e:
%i = call i32 asm sideeffect "{.reg .pred t;setp.eq.u32 t,$1,0;@t ld.volatile.global.u8 $0,[$2];}", "=r,r,l"(i32 %a, ptr addrspace(1) %q)
%f = and i32 %i, 255
store volatile i32 %f, ptr addrspace(1) %p
ret void
}
