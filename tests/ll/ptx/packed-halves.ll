; run: opt --passes= --emit=ptx
; Pairs of halves stay packed from one operation to the next.
; check: ld.v2.b32
; check-not: mov
; check: neg.f16x2
; check-not: mov
; check: fma.rn.f16x2
; check-not: mov
; check: max.f16x2
; check-not: mov
; check: add.rn.f16x2
; check-not: mov
; check: st.v2.b32
define void @f(ptr %p) {
  %x = load <4 x half>, ptr %p
  %square = fmul contract <4 x half> %x, %x
  %less = fsub contract <4 x half> %square, %x
  %greater = call <4 x half> @llvm.maxnum.v4f16(<4 x half> %less, <4 x half> %x)
  %sum = fadd <4 x half> %greater, %x
  store <4 x half> %sum, ptr %p
  ret void
}

; Before `sm_90` the only arithmetic on `bfloat` is `fma`.
; check: fma.rn.bf16x2
; check: fma.rn.bf16x2
define <2 x bfloat> @brain(<2 x bfloat> %x) {
  %fused = call <2 x bfloat> @llvm.fma.v2bf16(<2 x bfloat> %x, <2 x bfloat> %x, <2 x bfloat> %x)
  %sum = fadd <2 x bfloat> %fused, %x
  ret <2 x bfloat> %sum
}
