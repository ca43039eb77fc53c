; run: check
; verdict: proved
; The call's `noundef` passes to the call in the body.

define internal noundef i32 @minus(i32 %a, i32 %b) {
  %d = sub i32 %a, %b
  %r = call i32 @other(i32 %d)
  ret i32 %r
}

declare i32 @other(i32)

define i32 @k(i32 %x, i32 %y) {
  %r = call noundef i32 @minus(i32 %x, i32 %y)
  ret i32 %r
}
