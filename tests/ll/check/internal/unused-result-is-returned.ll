; run: check
; verdict: refuted | unknown
; The call still says what the result is.

define internal i32 @f(i32 %x) {
  ret i32 %x
}
define void @k(i32 %x) {
  %r = call i32 @f(i32 returned %x)
  ret void
}
