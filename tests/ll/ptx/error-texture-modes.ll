; run: opt --passes= --emit=ptx
; `.target` states one mode for all textures.
; error: a module that reads textures both with and without a sampler
define void @f(i64 %texture, i64 %sampler) {
  %a = call {i32, i32, i32, i32} @llvm.nvvm.tex.1d.v4s32.s32(i64 %texture, i64 %sampler, i32 0)
  %b = call {i32, i32, i32, i32} @llvm.nvvm.tex.unified.1d.v4s32.s32(i64 %texture, i32 0)
  ret void
}
