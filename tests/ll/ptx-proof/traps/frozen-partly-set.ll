; run: against-ptx
; The same frozen value is stored twice from a register that one path leaves unset.
; check: on some paths only

target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @k(ptr addrspace(1) %p, ptr addrspace(1) %q, i32 %a, i32 %b) {
entry:
%e=icmp eq i32 %a,0
br i1 %e,label %s,label %o
s:
%v=load volatile i32,ptr addrspace(1) %q
br label %o
o:
%i=phi i32 [undef,%entry],[%v,%s]
%f=freeze i32 %i
store volatile i32 %f,ptr addrspace(1) %p
%c=icmp eq i32 %b,0
br i1 %c,label %t,label %j
t:
store volatile i32 1,ptr addrspace(1) %q
br label %j
j:
%y=phi i32 [%f,%o],[%a,%t]
store volatile i32 %y,ptr addrspace(1) %q
ret void
}
