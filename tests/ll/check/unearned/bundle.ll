; run: check
; verdict: unknown | proved
; The assume says that p is 16-aligned.
define i32 @src(ptr %p) {
  call void @llvm.assume(i1 true) ["align"(ptr %p, i64 16)]
  %r = load i32, ptr %p, align 1
  ret i32 %r
}
define i32 @tgt(ptr %p) {
  %r = load i32, ptr %p, align 16
  ret i32 %r
}
