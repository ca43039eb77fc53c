; run: miscompile
; With no rounding named, ptxas may fuse the two. No run of the PTX as it is written shows that.
; miscompile: unknown: mul.rn.f32 => mul.f32
; miscompile: unknown: add.rn.f32 => add.f32
; miscompile: refuted: add.rn.f32 => add.rz.f32
; miscompile: refuted: div.rn.f32 => div.approx.f32

define float @f(float %a, float %b, float %c) {
  %p = fmul float %a, %b
  %s = fadd float %p, %c
  ret float %s
}

define float @g(float %a, float %b) {
  %q = fdiv float %a, %b
  ret float %q
}
