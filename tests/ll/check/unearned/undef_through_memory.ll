; run: check
; verdict: unknown | bounded | proved
; Each load of what comes from undef chooses anew.
define i32 @src() {
  %slot = alloca i32
  %v = add i32 undef, 1
  store i32 %v, ptr %slot
  %a = load i32, ptr %slot
  %r = add i32 %a, %a
  ret i32 %r
}
define i32 @tgt() {
  ret i32 5
}
