; passes: sccp
; Constants fold where flushing cannot matter.
; check: ret float 1.500000e+00
define float @quotient() "denormal-fp-math"="preserve-sign,preserve-sign" {
  %r = fdiv float 3.0, 2.0
  ret float %r
}

; This is rounded up to the least normal number, but may be flushed first.
; check: fmul
define float @rounded_up() "denormal-fp-math"="preserve-sign,preserve-sign" {
  %r = fmul float 0x3810000000000000, 0x3FEFFFFFE0000000
  ret float %r
}

; check: fmul
define float @minus_zero() "denormal-fp-math"="positive-zero,positive-zero" {
  %r = fmul float 0x3810000000000000, 0xB810000000000000
  ret float %r
}
