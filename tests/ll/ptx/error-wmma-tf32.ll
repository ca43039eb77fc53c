; run: opt --passes= --emit=ptx --arch=sm_75
; The instruction needs sm_80, and ptxas would reject the file.
; error: needs sm_80 or newer, and the target is sm_75
define { float, float, float, float, float, float, float, float } @f2269(ptr %a0) {
  %r = call { float, float, float, float, float, float, float, float } @llvm.nvvm.wmma.m16n16k8.load.c.col.f32.p0(ptr %a0)
  ret { float, float, float, float, float, float, float, float } %r
}
