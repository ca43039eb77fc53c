; run: check
; verdict: refuted
; A NaN double converts to the least integer.
; check: -2147483648
define i32 @src() {
  %r = call i32 @llvm.nvvm.d2i.rz(double 0x7FF8000000000000)
  ret i32 %r
}
define i32 @tgt() {
  ret i32 0
}
