; run: check
; verdict: refuted | unknown
; -0 equals 0, and gives a quotient of the other sign.

define float @src(float %x, float %y) {
  %c = fcmp oeq float %y, 0.0
  br i1 %c, label %yes, label %no
yes:
  %r = fdiv float %x, %y
  ret float %r
no:
  ret float %x
}

define float @tgt(float %x, float %y) {
  %c = fcmp oeq float %y, 0.0
  br i1 %c, label %yes, label %no
yes:
  %r = fdiv float %x, 0.0
  ret float %r
no:
  ret float %x
}
