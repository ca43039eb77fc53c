; run: check
; verdict: unknown | refuted
; p points to {i8 1, three bytes of padding}: the source returns 1, and the target breaks !noundef.
define i32 @src(ptr %p) {
  %v = load i32, ptr %p
  %b = trunc i32 %v to i1
  br i1 %b, label %t, label %f
t: ret i32 1
f: ret i32 0
}
define i32 @tgt(ptr %p) {
  %v = load i32, ptr %p, !noundef !{}
  %b = trunc i32 %v to i1
  br i1 %b, label %t, label %f
t: ret i32 1
f: ret i32 0
}
