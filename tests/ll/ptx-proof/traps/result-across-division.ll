; run: against-ptx
; ptxas makes a call of the division, and loses the first half.
; check: part of a
target triple = "nvptx64-nvidia-cuda"
define <2 x i16> @f(i32 %x,i32 %y,i32 %z){%a=trunc i32 %x to i16
%s=sext i32 %y to i64
%t=sext i32 %z to i64
%d=udiv i64 %s,%t
%q=trunc i64 %d to i32
%b=trunc i32 %q to i16
%u=insertelement <2 x i16> poison,i16 %a,i32 0
%v=insertelement <2 x i16> %u,i16 %b,i32 1
ret <2 x i16> %v}
