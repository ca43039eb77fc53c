; run: check
; verdict: refuted | unknown
; What does not fit 8 bits is poison in the target.

define i8 @src(half %x) {
  %w = fptosi half %x to i32
  %r = trunc i32 %w to i8
  ret i8 %r
}

define i8 @tgt(half %x) {
  %r = fptosi half %x to i8
  ret i8 %r
}
