; run: against-ptx
; ptxas 12 converts the result to a byte.
; check: holds a float
target triple = "nvptx64-nvidia-cuda"
define float @g(float %x){%d=fadd float %x,%x
ret float %d}
define ptx_kernel void @f(ptr addrspace(1) %p,float %x,double %y,i64 %n,i32 %c){
%d=call float @g(float %x)
%b=bitcast float %d to i32
%v=trunc i32 %b to i8
store i8 %v,ptr addrspace(1) %p,align 16
ret void}
