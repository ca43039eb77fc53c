; run: check
; verdict: refuted
; The object need not be there when the source does not read it.
; check: out of bounds
define i32 @src(ptr noundef nonnull align 4 %p, i1 %c) {
entry:
  br i1 %c, label %a, label %b
a:
  %v = load i32, ptr %p
  ret i32 %v
b:
  ret i32 0
}
define i32 @tgt(ptr noundef nonnull align 4 %p, i1 %c) {
  %v = load i32, ptr %p
  %r = select i1 %c, i32 %v, i32 0
  ret i32 %r
}
