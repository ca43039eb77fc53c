; run: opt --passes=bdce --bdce-narrow=all
; rewrites: narrowed
; check: mul i16

define i16 @no_gain(i32 %x, i32 %y) {
  %product = mul i32 %x, %y
  %low = trunc i32 %product to i16
  ret i16 %low
}
