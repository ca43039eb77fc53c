; run: miscompile
; The factors of two are shifted out first, and a short dividend has a short multiplier.
; miscompile: not proved: 1506180313 => 1506180312

define i32 @even(i32 %x) {
  %q = udiv i32 %x, 1460
  ret i32 %q
}

define i32 @short(i32 %x) {
  %low = lshr i32 %x, 8
  %q = udiv i32 %low, 7
  ret i32 %q
}
