; run: check
; verdict: proved
; Only one encoding equals 2.

define double @src(double %x, double %y) {
  %c = fcmp oeq double %y, 2.0
  br i1 %c, label %yes, label %no
yes:
  %r = fdiv double %x, %y
  ret double %r
no:
  ret double %x
}

define double @tgt(double %x, double %y) {
  %c = fcmp oeq double %y, 2.0
  br i1 %c, label %yes, label %no
yes:
  %r = fdiv double %x, 2.0
  ret double %r
no:
  ret double %x
}
