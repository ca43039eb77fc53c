; run: opt --passes=inline --remarks
; rewrites: none
; prints: have another mode
define internal float @keep(float %x, float %y) "denormal-fp-math"="preserve-sign,preserve-sign" "denormal-fp-math-f32"="ieee,ieee" {
  %r = fadd float %x, %y
  ret float %r
}
define ptx_kernel void @k(ptr %out, float %x, float %y) "denormal-fp-math"="preserve-sign,preserve-sign" {
  %r = call float @keep(float %x, float %y)
  store float %r, ptr %out
  ret void
}
