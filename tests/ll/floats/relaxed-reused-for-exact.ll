; run: check
; verdict: refuted | unknown
; The second quotient must be exact.

define half @src(half %x, half %y) {
  %a = fdiv arcp half %x, %y
  %b = fdiv half %x, %y
  %r = fsub half %a, %b
  ret half %r
}

define half @tgt(half %x, half %y) {
  %a = fdiv arcp half %x, %y
  %r = fsub half %a, %a
  ret half %r
}
