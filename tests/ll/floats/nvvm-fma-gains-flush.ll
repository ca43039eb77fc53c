; run: check
; verdict: refuted | unknown
; Only the target flushes.

define float @src(float %x, float %y) "denormal-fp-math-f32"="preserve-sign,preserve-sign" {
  %r = call float @llvm.nvvm.fma.rn.f(float %x, float %y, float 1.0)
  ret float %r
}

define float @tgt(float %x, float %y) "denormal-fp-math-f32"="preserve-sign,preserve-sign" {
  %r = call float @llvm.fma.f32(float %x, float %y, float 1.0)
  ret float %r
}
