; run: against-ptx
; A maximum of a minimum cannot be regrouped.
; check: it is not proved that the same value is returned

define float @most(float %a, float %b, float %c) {
  %inner = call float @llvm.minnum.f32(float %b, float %c)
  %outer = call float @llvm.maxnum.f32(float %a, float %inner)
  ret float %outer
}
