; run: check
; verdict: refuted
; A callee with a body is run, and the path goes through it.
; check: the source returns 1, and the target returns 0
; check: @next
define i32 @next(i32 %x) {
  %r = add i32 %x, 1
  ret i32 %r
}
define i32 @src(i32 %x) {
  %r = call i32 @next(i32 %x)
  ret i32 %r
}
define i32 @tgt(i32 %x) {
  ret i32 %x
}
