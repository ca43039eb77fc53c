; run: check
; verdict: refuted
; Any NaN would do, but zero is none.
; check: the source returns NaN, and the target returns 0.0
define float @src(float %x) {
  %r = fsub float %x, %x
  ret float %r
}
define float @tgt(float %x) {
  ret float 0.0
}
