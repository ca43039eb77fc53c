; passes: gvn-hoist
; rewrites: common common

; check: getelementptr
; check: load
; check: br i1
; check-not: load
; check: @written
define i32 @both(ptr %p, i64 %i, i1 %c) {
  br i1 %c, label %then, label %else
then:
  %a = getelementptr i32, ptr %p, i64 %i
  %x = load i32, ptr %a
  ret i32 %x
else:
  %b = getelementptr i32, ptr %p, i64 %i
  %y = load i32, ptr %b
  %r = add i32 %y, 1
  ret i32 %r
}

define i32 @written(ptr %p, ptr %q, i1 %c) {
  br i1 %c, label %then, label %else
then:
  %x = load i32, ptr %p
  ret i32 %x
else:
  store i32 0, ptr %q
  %y = load i32, ptr %p
  ret i32 %y
}
