; run: check
; The source stores one NaN twice. The target may store two.
; verdict: refuted | unknown

define void @src(float %x, ptr %p) {
  %y = fmul float %x, 1.0
  store volatile float %y, ptr %p
  store volatile float %y, ptr %p
  ret void
}

define void @tgt(float %x, ptr %p) {
  %y = fneg float %x
  %nan = fcmp uno float %x, %x
  %z = select i1 %nan, float %y, float %x
  store volatile float %x, ptr %p
  store volatile float %z, ptr %p
  ret void
}
