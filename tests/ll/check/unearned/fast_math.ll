; run: check
; verdict: unknown | proved
; The flags let the sum be reassociated.
define float @src(float %a, float %b, float %c) {
  %s = fadd reassoc float %a, %b
  %r = fadd reassoc float %s, %c
  ret float %r
}
define float @tgt(float %a, float %b, float %c) {
  %s = fadd reassoc float %b, %c
  %r = fadd reassoc float %a, %s
  ret float %r
}
