; run: opt --passes= --emit=ptx --arch=sm_80
; ptxas folds these into the instruction that takes them, which it does not do with a mask.
; check: neg.bf16 %rs
; check: abs.bf16x2
declare <2 x bfloat> @llvm.fabs.v2bf16(<2 x bfloat>)
define bfloat @negated(bfloat %x) {
  %r = fneg bfloat %x
  ret bfloat %r
}
define <2 x bfloat> @magnitudes(<2 x bfloat> %x) {
  %r = call <2 x bfloat> @llvm.fabs.v2bf16(<2 x bfloat> %x)
  ret <2 x bfloat> %r
}
