; run: opt --passes= --emit=ptx
; Both stores must get the same bits, so the slot is not left unwritten.
; check: st.local.wb.b32 [$local0+0], 0;

target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @k(ptr addrspace(1) %p, ptr addrspace(1) %q, i32 %a, i32 %b) {
entry:
%s=alloca i32
%w=load volatile <4 x i32>,ptr addrspace(1) %q
%w2=add <4 x i32> %w,<i32 1,i32 2,i32 3,i32 4>
store volatile <4 x i32> %w2,ptr addrspace(1) %q
fence seq_cst
%i=load volatile i32,ptr %s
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
