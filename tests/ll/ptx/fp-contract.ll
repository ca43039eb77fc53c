; run: opt --passes= --emit=ptx --fp-contract=fast
; The option fuses what has no flag.
; check: fma.rn.f32
define float @f(float %a, float %b, float %c) {
  %product = fmul float %a, %b
  %sum = fadd float %product, %c
  ret float %sum
}
