; run: check
; verdict: refuted | unknown
; The caller stores the result.

define internal i32 @f(ptr %p, i32 %x) {
  store i32 %x, ptr %p
  ret i32 %x
}

define void @k(ptr %p, i32 %y) {
  %r = call i32 @f(ptr %p, i32 %y)
  store i32 %r, ptr %p
  ret void
}
