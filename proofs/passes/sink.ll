; passes: sink
; rewrites: value load

; check: load i32, ptr %q
; check: then:
; check: load i32, ptr %p
; check: mul
define i32 @one_way(i1 %c, ptr %p, ptr %q) {
  %kept = load i32, ptr %q
  store i32 0, ptr %p
  %x = load i32, ptr %p
  %square = mul i32 %x, %x
  br i1 %c, label %then, label %else
then:
  %r = add i32 %square, %kept
  ret i32 %r
else:
  ret i32 0
}
