; run: check
; verdict: proved
; It is rounded as a division is.

define double @src(double %x) {
  %r = call double @llvm.nvvm.rcp.rn.d(double %x)
  ret double %r
}

define double @tgt(double %x) {
  %r = fdiv double 1.0, %x
  ret double %r
}
