; run: scripted
; `!fpmath` lets a result be off by some ulps, so it cannot stand for one that is correctly rounded.
define float @reused(float %x, float %y) {
  %rough = fdiv float %x, %y, !fpmath !0
  %exact = fdiv float %x, %y ; dropped: use %rough
  ret float %exact
}

!0 = !{float 2.5}
