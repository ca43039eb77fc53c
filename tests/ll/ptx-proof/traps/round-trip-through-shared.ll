; run: against-ptx
; The way back is from another state space.
; check: refuted

define ptx_kernel void @k(ptr %a, i64 %b) {
  %row = getelementptr i8, ptr %a, i64 %b
  %at = getelementptr i8, ptr %row, i64 64
  store i8 1, ptr %at
  ret void
}
