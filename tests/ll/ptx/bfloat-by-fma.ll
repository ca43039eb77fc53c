; run: opt --passes= --emit=ptx --arch=sm_80
; Before sm_90, `fma` is the only arithmetic on `bfloat`, and it can do the rest.
; check: fma.rn.bf16
; check: fma.rn.bf16
; check: fma.rn.bf16x2
; check-not: cvt

define bfloat @scalar(bfloat %a, bfloat %b) {
  %sum = fadd bfloat %a, %b
  %difference = fsub bfloat %sum, 2.0
  ret bfloat %difference
}

define <2 x bfloat> @pair(<2 x bfloat> %a, <2 x bfloat> %b) {
  %product = fmul <2 x bfloat> %a, %b
  ret <2 x bfloat> %product
}
