; run: check
; verdict: refuted
; Two freezes of one poison may differ.
define i64 @src(i64 %x) {
  %a = freeze i64 %x
  %r = xor i64 %a, 1
  %s = and i64 %r, %a
  %t = and i64 %s, 1
  ret i64 %t
}
define i64 @tgt(i64 %x) {
  %a = freeze i64 %x
  %b = freeze i64 %x
  %r = xor i64 %a, 1
  %s = and i64 %r, %b
  %t = and i64 %s, 1
  ret i64 %t
}
