; run: check
; verdict: proved
; Sums and products commute, and "greater" is "less" with its operands swapped.

define i1 @src(float %x, float %y) {
  %s = fadd float %x, %y
  %p = fmul float %s, %y
  %r = fcmp ogt float %p, %x
  ret i1 %r
}

define i1 @tgt(float %x, float %y) {
  %s = fadd float %y, %x
  %p = fmul float %y, %s
  %n = fcmp uge float %x, %p
  %r = xor i1 %n, true
  ret i1 %r
}
