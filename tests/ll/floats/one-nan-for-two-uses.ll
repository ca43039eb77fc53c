; run: check
; verdict: proved
; The source may choose %x as its NaN, for both uses.
declare void @use(float)

define float @src(float %x, float %y) {
  %r = fadd float %x, -0.0
  call void @use(float %r)
  ret float %r
}

define float @tgt(float %x, float %y) {
  call void @use(float %x)
  ret float %x
}
