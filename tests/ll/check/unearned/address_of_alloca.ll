; run: check
; verdict: unknown | proved
; Where an alloca lies is a free choice.
define i64 @src() {
  %a = alloca i32
  %r = ptrtoint ptr %a to i64
  ret i64 %r
}
define i64 @tgt() {
  %b = alloca i32, align 16
  %r = ptrtoint ptr %b to i64
  ret i64 %r
}
