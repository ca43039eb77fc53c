; run: opt --passes= --emit=ptx
; `denormal-fp-math-f32` reaches `float` alone: not `double`, nor `bfloat`.
; check: add.rn.ftz.f32
; check: add.rn.f64
; check: fma.rn.bf16
define void @f(ptr %p, float %a, double %b, bfloat %c) "denormal-fp-math-f32"="preserve-sign,preserve-sign" {
  %x = fadd float %a, %a
  store float %x, ptr %p
  %y = fadd double %b, %b
  store double %y, ptr %p
  %z = fadd bfloat %c, %c
  store bfloat %z, ptr %p
  ret void
}
