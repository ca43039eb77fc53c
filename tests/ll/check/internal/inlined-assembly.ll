; run: check
; verdict: proved
; The marks of the call in the body count for as little as those in the target.

define internal i16 @half(float %x) convergent {
  %h = call i16 asm "cvt.rn.f16.f32 $0, $1;", "=h,f"(float %x) convergent nounwind memory(none)
  ret i16 %h
}

define i16 @k(float %x) convergent {
  %h = call i16 @half(float %x)
  ret i16 %h
}
