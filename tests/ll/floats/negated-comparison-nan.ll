; run: check
; verdict: refuted | unknown
; "Not less" is true of a NaN, and "greater or equal" is not.

define i1 @src(float %x, float %y) {
  %n = fcmp olt float %x, %y
  %r = xor i1 %n, true
  ret i1 %r
}

define i1 @tgt(float %x, float %y) {
  %r = fcmp oge float %x, %y
  ret i1 %r
}
