; passes: div-rem-pairs
; rewrites: from-quotient from-quotient
declare void @unknown()

; The division comes up to where the remainder was.
; check: %q = udiv i64 %x, %n
; check: mul i64 %q, %n
; check-not: urem
; check: @after_a_call
define i64 @digits(i64 %x, i64 %n) {
  %r = urem i64 %x, %n
  %q = udiv i64 %x, %n
  %both = xor i64 %q, %r
  ret i64 %both
}

; The call may not return, so the division stays behind it.
; check: urem i64 %x, %n
define i64 @after_a_call(i64 %x, i64 %n) {
  %r = urem i64 %x, %n
  call void @unknown()
  %q = udiv i64 %x, %n
  %both = xor i64 %q, %r
  ret i64 %both
}

; check: @signed
; check: sdiv
; check: mul
; check-not: srem
; check: @mixed
define i64 @signed(i64 %x, i64 %n) {
  %r = srem i64 %x, %n
  %q = sdiv i64 %x, %n
  %both = xor i64 %q, %r
  ret i64 %both
}

; check: urem
define i64 @mixed(i64 %x, i64 %n) {
  %q = sdiv i64 %x, %n
  %r = urem i64 %x, %n
  %both = xor i64 %q, %r
  ret i64 %both
}
