; run: check
; verdict: unknown | proved
; A callee that writes nothing gives the same answer twice.
declare i32 @peek(ptr) memory(read)
define i32 @src(ptr %p) {
  %a = call i32 @peek(ptr %p)
  %b = call i32 @peek(ptr %p)
  %r = add i32 %a, %b
  ret i32 %r
}
define i32 @tgt(ptr %p) {
  %a = call i32 @peek(ptr %p)
  %r = add i32 %a, %a
  ret i32 %r
}
