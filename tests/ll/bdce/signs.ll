; run: opt --passes=bdce
; No copy of the sign bit is demanded.
; rewrites: sext-to-zext ashr-to-lshr
; check: zext i16 %x to i32
; check: lshr i32 %x, 8

define i32 @extend(i16 %x) {
  %wide = sext i16 %x to i32
  %field = and i32 %wide, 4095
  ret i32 %field
}

define i16 @shift(i32 %x) {
  %high = ashr i32 %x, 8
  %field = trunc i32 %high to i16
  ret i16 %field
}
