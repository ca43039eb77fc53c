define i16 @k(float %x) convergent {
  %h = call i16 asm "cvt.rn.f16.f32 $0, $1;", "=h,f"(float %x) convergent nounwind memory(none)
  ret i16 %h
}
