; run: opt --passes= --emit=ptx --validate=strict
; The instruction has no `.ftz`, whatever the function asks for.
; check: tanh.approx.f32
define float @f(float %x) "denormal-fp-math-f32"="preserve-sign" {
  %y = call afn float @llvm.tanh.f32(float %x)
  ret float %y
}
