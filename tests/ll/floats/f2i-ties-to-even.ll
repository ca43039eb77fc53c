; run: check
; verdict: refuted
; 2.5 goes to 2.

define i32 @src() {
  %r = call i32 @llvm.nvvm.f2i.rn(float 2.5)
  ret i32 %r
}

define i32 @tgt() {
  ret i32 3
}
