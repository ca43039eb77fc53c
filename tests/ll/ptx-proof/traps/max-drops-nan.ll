; run: against-ptx
; The IR gives a NaN back, and `max` does not.
; check: refuted

define float @relu(float %x) {
  %is = fcmp ugt float %x, 0.0
  %y = select i1 %is, float %x, float 0.0
  ret float %y
}
