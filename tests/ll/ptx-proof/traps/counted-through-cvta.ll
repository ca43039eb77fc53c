; run: against-ptx
; The window of shared memory makes the counter large, so the loop writes one word.
; check: bytes of the stack

target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @k(ptr addrspace(1) %p, ptr addrspace(1) %q, i32 %a, i32 %b) {
entry:
%s=alloca [2 x i32]
br label %l
l:
%n=phi i32 [0,%entry],[%x,%l]
%at=getelementptr i32,ptr %s,i32 %n
%v=load volatile i8,ptr addrspace(1) %q
%vz=zext i8 %v to i32
store i32 %vz,ptr %at
%x=add i32 %n,1
%z=zext i32 %x to i64
%sp=inttoptr i64 %z to ptr addrspace(3)
%gp=addrspacecast ptr addrspace(3) %sp to ptr
%gi=ptrtoint ptr %gp to i64
%c=icmp ult i64 %gi,2
br i1 %c,label %l,label %d
d:
%g=getelementptr i32,ptr %s,i32 1
%i=load i32,ptr %g
%r=and i32 %i,255
store i32 %r,ptr addrspace(1) %p
ret void
}
