; run: check
; verdict: refuted | unknown
; The product of a denormal is zero here.

define float @src(float %x, float %y) #0 {
  %r = fmul float %x, 1.0
  ret float %r
}

define float @tgt(float %x, float %y) #0 {
  ret float %x
}

attributes #0 = { "denormal-fp-math-f32"="preserve-sign,preserve-sign" }
