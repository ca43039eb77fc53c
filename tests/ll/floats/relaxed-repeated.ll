; run: check
; verdict: refuted | unknown
; The target may choose differently the second time.

define float @src(float %x, float %y) {
  %a = fdiv arcp float %x, %y
  %r = fsub float %a, %a
  ret float %r
}

define float @tgt(float %x, float %y) {
  %a = fdiv arcp float %x, %y
  %b = fdiv arcp float %x, %y
  %r = fsub float %a, %b
  ret float %r
}
