; run: check
; verdict: proved
; -1 is out of range, and 0 is the nearest.

define i32 @src() {
  %r = call i32 @llvm.nvvm.f2ui.rm(float -0.5)
  ret i32 %r
}

define i32 @tgt() {
  ret i32 0
}
