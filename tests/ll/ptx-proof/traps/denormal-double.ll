; run: against-ptx
; A denormal compares as zero here, and does not in PTX.
; check: denormals under
target triple = "nvptx64-nvidia-cuda"

define i32 @f(double %a) "denormal-fp-math"="positive-zero,positive-zero" {
%c=fcmp oeq double %a, 0.0
%z=zext i1 %c to i32
ret i32 %z
}
