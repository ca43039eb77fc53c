; run: opt --passes= --emit=ptx --arch=sm_75
; `denormal-fp-math-f32` reaches `float` alone: not `double`, nor a `bfloat` that is computed in `float`.
; check: add.rn.ftz.f32
; check: add.rn.f64
; check: add.rn.f32
define void @f(ptr %p, float %a, double %b, bfloat %c) "denormal-fp-math-f32"="preserve-sign,preserve-sign" {
  %x = fadd float %a, %a
  store float %x, ptr %p
  %y = fadd double %b, %b
  store double %y, ptr %p
  %z = fadd bfloat %c, %c
  store bfloat %z, ptr %p
  ret void
}
