; run: check
; verdict: proved
; The exact result is one of those that the flags allow.

define float @src(float %x, float %y) {
  %s = fadd fast float %x, %y
  %r = fdiv arcp afn float %s, %y, !fpmath !0
  ret float %r
}

define float @tgt(float %x, float %y) {
  %s = fadd nsz float %x, %y
  %r = fdiv float %s, %y
  ret float %r
}

!0 = !{float 2.5}
