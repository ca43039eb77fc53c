; run: opt --passes= --emit=ptx
; `round`, `frem` and a conversion to `bfloat` round once, though the obvious code for each rounds twice.
; check: add.rz.f32
; check: cvt.rzi.f32.f32
; check-not: div
; check: rem.u32
; check: cvt.rm.f32.f64
; check: cvt.rp.f32.f64
; check: cvt.rn.bf16.f32
define bfloat @f(ptr %p, float %a, double %b) {
  %rounded = call float @llvm.round.f32(float %a)
  %rest = frem float %rounded, %a
  store float %rest, ptr %p
  %short = fptrunc double %b to bfloat
  ret bfloat %short
}
