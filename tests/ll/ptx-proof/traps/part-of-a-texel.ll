; run: against-ptx
; ptxas 12 converts the texel to a byte.
; check: holds a float
target triple = "nvptx64-nvidia-cuda"
define ptx_kernel void @f(ptr %p,i64 %n){%t=call {float,float,float,float} @llvm.nvvm.tex.unified.1d.v4f32.s32(i64 %n,i32 3)
%d=extractvalue {float,float,float,float} %t,0
store float %d,ptr %p,align 1
ret void}
