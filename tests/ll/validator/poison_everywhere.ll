; run: scripted
; Each of these values may be poison, so its `freeze` has to stay.

define ptr @pointer_argument(ptr %p) {
  %f = freeze ptr %p ; dropped: use %p
  ret ptr %f
}

define i32 @reply() {
  %r = call i32 @unknown()
  %f = freeze i32 %r ; dropped: use %r
  ret i32 %f
}

define i16 @high_byte(ptr %p) {
  store i8 0, ptr %p
  %r = load i16, ptr %p
  %f = freeze i16 %r ; dropped: use %r
  ret i16 %f
}

define i8 @stored_through_an_alias(ptr %p, ptr %q, i8 %x) {
  store i8 0, ptr %p
  store i8 %x, ptr %q
  %r = load i8, ptr %p
  %f = freeze i8 %r ; dropped: use %r
  ret i8 %f
}

declare i32 @unknown()
