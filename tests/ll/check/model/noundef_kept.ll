; run: check
; verdict: proved
; The source says the same of the value.

define i32 @src(ptr %p) {
  %v = load i32, ptr %p, !noundef !{}
  %w = add i32 %v, 0
  ret i32 %w
}
define i32 @tgt(ptr %p) {
  %v = load i32, ptr %p, !noundef !{}
  ret i32 %v
}
