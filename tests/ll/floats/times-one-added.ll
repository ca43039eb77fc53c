; run: check
; verdict: refuted | unknown
; The source only moves %x, so the bits of a NaN must stay.

define float @src(float %x, float %y) {
  ret float %x
}

define float @tgt(float %x, float %y) {
  %r = fmul float %x, 1.0
  ret float %r
}
