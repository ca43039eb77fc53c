; run: check
; verdict: refuted | unknown
; The source rounds toward zero.

define float @src(float %x, float %y) {
  %r = call float @llvm.nvvm.fma.rz.f(float %x, float %y, float 1.0)
  ret float %r
}

define float @tgt(float %x, float %y) {
  %r = call float @llvm.fma.f32(float %x, float %y, float 1.0)
  ret float %r
}
