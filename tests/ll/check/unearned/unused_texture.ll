; run: check
; verdict: unknown | proved
; LLVM drops a texture fetch whose result is not used.
define void @src(i64 %t) {
  %v = call {float, float, float, float} @llvm.nvvm.tex.unified.1d.v4f32.s32(i64 %t, i32 0)
  ret void
}
define void @tgt(i64 %t) {
  ret void
}
