; run: check
; verdict: proved
; Constants are folded with rounding to nearest.

define double @src() {
  %t = fdiv double 1.0, 3.0
  %n = fptrunc double %t to float
  %r = fpext float %n to double
  ret double %r
}

define double @tgt() {
  ret double 0x3FD5555560000000
}
