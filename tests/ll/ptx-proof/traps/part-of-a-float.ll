; run: against-ptx
; ptxas 12 converts the sum to a byte.
; check: holds a float
target triple = "nvptx64-nvidia-cuda"
define ptx_kernel void @f(ptr %p,ptr %q,float %x,float %y,i32 %i){
%d=fadd float %x,%y
store float %d,ptr %p,align 1
ret void
}
