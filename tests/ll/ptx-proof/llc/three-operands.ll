; run: miscompile
; From sm_100 on, `max` takes three operands, and a sum may widen one.
; miscompile: not proved: %r1, %r2, %r3; => %r1, %r2, %r2;
; miscompile: not proved: max.f32 => max.abs.f32
; miscompile: not proved: sub.rn.f32.bf16 => sub.rn.f32.f16

define float @most(float %a, float %b, float %c) {
  %inner = call float @llvm.maxnum.f32(float %b, float %c)
  %outer = call float @llvm.maxnum.f32(float %a, float %inner)
  ret float %outer
}

define float @mixed(bfloat %a, half %b, half %c, float %d) {
  %wide_a = fpext bfloat %a to float
  %wide_b = fpext half %b to float
  %wide_c = fpext half %c to float
  %less = fsub float %wide_a, %d
  %sum = call float @llvm.fma.f32(float %wide_b, float %wide_c, float %less)
  ret float %sum
}
