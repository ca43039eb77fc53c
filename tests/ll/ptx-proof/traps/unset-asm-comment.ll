; run: against-ptx
; To ptxas a slot is a register like any other.
; check: set on some paths only

target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @k(ptr addrspace(1) %p, ptr addrspace(1) %q, i32 %a, i32 %b) {
e:
%s = alloca i32
store volatile i32 305419896, ptr addrspace(1) %p
store volatile i32 -1, ptr addrspace(1) %q
%u = call i32 asm sideeffect "{.reg .pred c;/* $0 is the byte */ setp.eq.u32 c,$1,0;@c ld.volatile.global.u8 $0,[$2];}", "=r,r,l"(i32 %a, ptr addrspace(1) %q)
store i32 %u, ptr %s
%i = load i32, ptr %s
%f = and i32 %i, 255
store volatile i32 %f, ptr addrspace(1) %p
ret void
}
