; run: check
; verdict: proved
; The product is %x, or else any NaN.

define float @src(float %x, float %y) {
  %s = fmul float %x, 1.0
  %r = fmul float %s, %y
  ret float %r
}

define float @tgt(float %x, float %y) {
  %r = fmul float %x, %y
  ret float %r
}
