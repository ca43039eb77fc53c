; run: check
; verdict: proved
; Whatever would not give 1 gives a NaN, which is poison.

define half @src(half %x) {
  %r = fdiv nnan half %x, %x
  ret half %r
}

define half @tgt(half %x) {
  ret half 1.0
}
