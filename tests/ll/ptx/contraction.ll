; run: opt --passes= --emit=ptx
; ptxas may fuse a product and a sum that do not name their rounding, which only `contract` on both allows.
; check: .func (.param .b32 func_retval0) strict(
; check: mul.rn.f32
; check: add.f32
; check: .func (.param .b32 func_retval0) fused(
; check-not: mul
; check: fma.rn.f32 %r3, %r0, %r1, 0fBF800000;
define float @strict(float %a, float %b) {
  %product = fmul float %a, %b
  %sum = fadd contract float %product, 1.0
  ret float %sum
}

define float @fused(float %a, float %b) {
  %product = fmul contract float %a, %b
  %difference = fsub contract float %product, 1.0
  ret float %difference
}
