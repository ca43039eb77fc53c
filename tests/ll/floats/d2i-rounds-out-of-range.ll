; run: check
; verdict: proved
; It is rounded first, and then does not fit.

define i32 @src() {
  %r = call i32 @llvm.nvvm.d2i.rp(double 2147483647.5)
  ret i32 %r
}

define i32 @tgt() {
  ret i32 2147483647
}
