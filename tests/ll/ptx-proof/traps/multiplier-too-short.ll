; run: against-ptx
; The multiplier is right for 24 bits, and the dividend has 32.
; check: refuted

define i32 @short(i32 %x) {
  %low = lshr i32 %x, 0
  %q = udiv i32 %low, 7
  ret i32 %q
}
