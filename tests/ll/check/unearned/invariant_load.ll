; run: check
; verdict: unknown | proved
; The two differ only where the source writes what it calls invariant.
define i32 @src(ptr %p, ptr %q) {
  store i32 1, ptr %q
  %v = load i32, ptr %p, !invariant.load !0
  ret i32 %v
}
define i32 @tgt(ptr %p, ptr %q) {
  %v = load i32, ptr %p, !invariant.load !0
  store i32 1, ptr %q
  ret i32 %v
}
!0 = !{}
