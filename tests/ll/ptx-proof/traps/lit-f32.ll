; run: against-ptx
; ptxas does not widen a single-precision literal.
; check: the IR does anything here

define double @f() {
  ret double 1.0
}
