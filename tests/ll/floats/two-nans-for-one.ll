; run: check
; verdict: refuted | unknown
; The source chooses its NaN once, so both uses see the same bits.
declare void @use(float)

define float @src(float %x, float %y) {
  %r = fadd float %x, -0.0
  call void @use(float %r)
  ret float %r
}

define float @tgt(float %x, float %y) {
  call void @use(float %x)
  %r = fsub float %x, 0.0
  ret float %r
}
