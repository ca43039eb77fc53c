; run: against-ptx
; Another module passes and expects scalars in `.param`.
; check: @f has a parameter or result that is passed otherwise

define i32 @f(i32 %a) {
  ret i32 %a
}
