; run: check
; verdict: refuted | unknown
; Each sum is rounded.

define half @src(half %x, half %y, half %z) {
  %s = fadd half %x, %y
  %r = fadd half %s, %z
  ret half %r
}

define half @tgt(half %x, half %y, half %z) {
  %s = fadd half %y, %z
  %r = fadd half %x, %s
  ret half %r
}
