; run: against-ptx
; A kernel's parameter is not in local memory, whatever its type says.
; check: names another space
target triple = "nvptx64-nvidia-cuda"
define ptx_kernel void @f(ptr addrspace(5) byval([4 x i32]) align 4 %s, ptr %p){
%x=load i32, ptr addrspace(5) %s
store i32 %x, ptr %p
ret void}
