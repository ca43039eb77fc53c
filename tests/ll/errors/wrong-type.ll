; run: opt --passes=
; The message names both types, and the source line is shown.
; error: wrong-type.ll:7:16
; error: `%x` has type `i64`, not `i32`
; error: %y = add i32 %x, 1
define i32 @f(i64 %x) {
  %y = add i32 %x, 1
  ret i32 %y
}
