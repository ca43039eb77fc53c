; run: against-ptx
; ptxas applies what it knows of the register on one path to the other.
; check: set on some paths only

target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @k(ptr addrspace(1) %p, ptr addrspace(1) %q, i32 %a, i32 %b)  {
e:
br label %l
l:
%i = phi i32 [undef,%e],[%j,%m]
%w = load volatile i32, ptr addrspace(1) %q
%d = icmp eq i32 %w, 1
br i1 %d, label %t, label %m
t:
%y = load volatile i8, ptr addrspace(1) %q
%z = zext i8 %y to i32
br label %m
m:
%j = phi i32 [%i,%l],[%z,%t]
%c = icmp ne i32 %w, 0
br i1 %c, label %l, label %o
o:
%f = and i32 %j, 255
store volatile i32 %f, ptr addrspace(1) %p
ret void
}
