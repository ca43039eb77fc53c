; run: check
; verdict: unknown | proved
; A stronger ordering allows less.
; check: the model is stricter than the hardware
define i32 @src(ptr %p) {
  %v = load atomic i32, ptr %p monotonic, align 4
  ret i32 %v
}
define i32 @tgt(ptr %p) {
  %v = load atomic i32, ptr %p acquire, align 4
  ret i32 %v
}
