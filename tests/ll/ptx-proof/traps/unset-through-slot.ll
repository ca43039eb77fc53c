; run: against-ptx
; To ptxas a slot is a register like any other.
; check: set on some paths only

target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @k(ptr addrspace(1) %p, ptr addrspace(1) %q, i32 %a, i32 %b) {
e:
%s = alloca i32
store volatile i32 305419896, ptr addrspace(1) %p
store volatile i32 -1, ptr addrspace(1) %q
%c = icmp eq i32 %a, 0
br i1 %c, label %t, label %o
t:
%w = load volatile i8, ptr addrspace(1) %q
%v = zext i8 %w to i32
br label %o
o:
%u = phi i32 [undef,%e],[%v,%t]
store i32 %u, ptr %s
%i = load i32, ptr %s
%f = and i32 %i, 255
store volatile i32 %f, ptr addrspace(1) %p
ret void
}
