; run: check
; verdict: refuted | unknown
; The argument has 64 bytes, but the copy has 4.

define internal i32 @f(ptr byval(i32) %p) {
  ret i32 1
}
@g = global [16 x i32] zeroinitializer
define i32 @k() {
  %r = call i32 @f(ptr byval(i32) @g)
  ret i32 %r
}
