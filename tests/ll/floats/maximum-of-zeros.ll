; run: check
; verdict: refuted | unknown
; 0 is greater than -0, though they compare equal.

define double @src(double %x) {
  %r = call double @llvm.maximum.f64(double %x, double -0.0)
  ret double %r
}

define double @tgt(double %x) {
  %c = fcmp ugt double %x, -0.0
  %r = select i1 %c, double %x, double -0.0
  ret double %r
}
