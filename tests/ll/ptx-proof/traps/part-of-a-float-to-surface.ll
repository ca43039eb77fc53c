; run: against-ptx
; ptxas 12 converts the number to a byte.
; check: holds a float
target triple = "nvptx64-nvidia-cuda"
define ptx_kernel void @f(i64 %n,float %x){%d=fadd float %x,%x
%b=bitcast float %d to i32
call void asm sideeffect "sust.b.1d.b8.trap [$0,{$1}],{$2};","l,r,r"(i64 %n,i32 0,i32 %b)
ret void}
