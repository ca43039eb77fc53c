; run: against-ptx
; ptxas 12 converts the sum to an integer.
; check: holds a float
target triple = "nvptx64-nvidia-cuda"
define ptx_kernel void @f(ptr addrspace(1) %p,double %x,double %y,i32 %c){
%d=fadd double %x,%y
%b=bitcast double %d to i64
%a=inttoptr i64 %b to ptr addrspace(1)
%r=load i32,ptr addrspace(1) %a
store i32 %r,ptr addrspace(1) %p
ret void}
