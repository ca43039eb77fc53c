; run: check
; verdict: refuted | unknown
; The target allows a larger error.

define float @src(float %x, float %y) {
  %r = fdiv float %x, %y, !fpmath !0
  ret float %r
}

define float @tgt(float %x, float %y) {
  %r = fdiv float %x, %y, !fpmath !1
  ret float %r
}

!0 = !{float 2.5}
!1 = !{float 5.0}
