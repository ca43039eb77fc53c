; run: check
; verdict: proved
; Both operations have `contract`.
declare float @llvm.fma.f32(float, float, float)

define float @src(float %x, float %y, float %z) {
  %p = fmul contract float %x, %y
  %r = fadd contract float %z, %p
  ret float %r
}

define float @tgt(float %x, float %y, float %z) {
  %r = call float @llvm.fma.f32(float %x, float %y, float %z)
  ret float %r
}
