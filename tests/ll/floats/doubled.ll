; run: check
; verdict: proved
; Doubling is exact in both forms.

define bfloat @src(bfloat %x) {
  %r = fmul bfloat %x, 2.0
  ret bfloat %r
}

define bfloat @tgt(bfloat %x) {
  %r = fadd bfloat %x, %x
  ret bfloat %r
}
