; passes: early-cse

; check: @straight
; check: load i32, ptr %q
; check-not: load
; check: ret
define i32 @straight(ptr %p, ptr %q, i32 %x) {
  store i32 %x, ptr %p
  %stored = load i32, ptr %p
  %a = load i32, ptr %q
  %b = load i32, ptr %q
  %one = sub i32 3, 2
  %same = mul i32 %b, %one
  %s = add nuw i32 %a, %stored
  %t = add i32 %same, %x
  %r = mul i32 %s, %t
  ret i32 %r
}

; check: @may_alias
; check: load
; check: load
define i32 @may_alias(ptr %p, ptr %q) {
  %a = load i32, ptr %q
  store i32 0, ptr %p
  %b = load i32, ptr %q
  %r = sub i32 %a, %b
  ret i32 %r
}
