; run: miscompile
; One lane of poison does not excuse the other lane of its register.
; miscompile: unknown: fma.rn.relu.f16x2 => fma.rn.f16x2

define half @low_lane(half %x) {
  %pair = insertelement <2 x half> poison, half %x, i32 0
  %both = call <2 x half> @llvm.nvvm.fma.rn.relu.f16x2(<2 x half> %pair, <2 x half> %pair, <2 x half> %pair)
  %low = extractelement <2 x half> %both, i32 0
  ret half %low
}
