; run: check
; verdict: unknown | proved
; The two loads may read the same write.
define i32 @src(ptr %p) {
  %a = load atomic i32, ptr %p monotonic, align 4
  %b = load atomic i32, ptr %p monotonic, align 4
  %r = xor i32 %a, %b
  ret i32 %r
}
define i32 @tgt(ptr %p) {
  %a = load atomic i32, ptr %p monotonic, align 4
  %r = xor i32 %a, %a
  ret i32 %r
}
