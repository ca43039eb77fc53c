; run: check
; verdict: proved
; A NaN float gives 0.

define i32 @src() {
  %r = call i32 @llvm.nvvm.f2i.rz(float 0x7FF8000000000000)
  ret i32 %r
}

define i32 @tgt() {
  ret i32 0
}
