; run: miscompile
; Other instructions that give the same number.
; miscompile: not proved: 0x8000 => 0x0000
; miscompile: not proved: 0xBF80 => 0x3F80
; miscompile: not proved: %r3, %r2, %r1 => %r3, %r1, %r2

define float @relu(float %x) {
  %is = fcmp ogt float %x, 0.0
  %y = select i1 %is, float %x, float 0.0
  ret float %y
}

define double @twice(double %x) {
  %y = fmul double %x, 2.0
  ret double %y
}

define bfloat @short(bfloat %a, bfloat %b, bfloat %c) {
  %product = fmul bfloat %a, %b
  %difference = fsub bfloat %product, %c
  %sum = fadd bfloat %difference, %a
  ret bfloat %sum
}

define <2 x half> @packed(<2 x float> %x) {
  %y = fptrunc <2 x float> %x to <2 x half>
  ret <2 x half> %y
}
