; expect: proved
; Instcombine marks assembly `nounwind`, which it is unless it says `unwind`
target triple = "nvptx64-nvidia-cuda"

define i16 @src(float %x) {
  %r = call i16 asm "cvt.rn.f16.f32 $0, $1;", "=h,f"(float %x)
  ret i16 %r
}
define i16 @tgt(float %x) {
  %r = call i16 asm "cvt.rn.f16.f32 $0, $1;", "=h,f"(float %x) nounwind
  ret i16 %r
}
