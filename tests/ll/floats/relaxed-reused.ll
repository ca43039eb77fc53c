; run: check
; verdict: proved
; The source may choose alike both times.

define float @src(float %x, float %y) {
  %a = fdiv arcp float %x, %y
  %b = fdiv arcp float %x, %y
  %r = fsub float %a, %b
  ret float %r
}

define float @tgt(float %x, float %y) {
  %a = fdiv arcp float %x, %y
  %r = fsub float %a, %a
  ret float %r
}
