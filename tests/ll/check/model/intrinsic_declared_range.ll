; run: check
; verdict: unknown | refuted
; LLVM ignores the range that an intrinsic is declared with.
declare range(i32 0, 1) i32 @llvm.ctpop.i32(i32)
define i32 @src(i32 %x) {
  %n = call i32 @llvm.ctpop.i32(i32 %x)
  ret i32 %n
}
define i32 @tgt(i32 %x) {
  ret i32 0
}
