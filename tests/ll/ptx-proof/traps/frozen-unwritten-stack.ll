; run: against-ptx
; ptxas may give each use of the read other bits, though the IR has frozen it.
; check: bytes of the stack

target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @k(ptr addrspace(1) %p, ptr addrspace(1) %q, i32 %a, i32 %b) {
entry:
%s=alloca i32
%i=load i32,ptr %s
%f=freeze i32 %i
store volatile i32 %f,ptr addrspace(1) %p
%c=icmp eq i32 %b,0
br i1 %c,label %t,label %j
t:
store volatile i32 1,ptr addrspace(1) %q
br label %j
j:
%y=phi i32 [%f,%entry],[%a,%t]
store volatile i32 %y,ptr addrspace(1) %q
ret void
}
