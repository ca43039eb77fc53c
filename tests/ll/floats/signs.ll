; run: check
; verdict: proved
; Operations on the sign are operations on bits.
declare float @llvm.fabs.f32(float)
declare float @llvm.copysign.f32(float, float)

define float @src(float %x, float %y) {
  %n = fneg float %x
  %r = call float @llvm.fabs.f32(float %n)
  ret float %r
}

define float @tgt(float %x, float %y) {
  %r = call float @llvm.copysign.f32(float %x, float 1.0)
  ret float %r
}
