; run: check
; verdict: refuted | unknown
; `arcp` allows results that the source does not.

define float @src(float %x, float %y) {
  %r = fdiv afn float %x, %y
  ret float %r
}

define float @tgt(float %x, float %y) {
  %r = fdiv arcp afn float %x, %y
  ret float %r
}
