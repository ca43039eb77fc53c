; run: check
; verdict: refuted
; The call may never return, and then only the target divides by zero.
; check: only the target has undefined behaviour
; check: never returns
declare void @guard()
define i32 @src(i32 %x, i32 %y) {
  call void @guard()
  %q = udiv i32 %x, %y
  ret i32 %q
}
define i32 @tgt(i32 %x, i32 %y) {
  %q = udiv i32 %x, %y
  call void @guard()
  ret i32 %q
}
