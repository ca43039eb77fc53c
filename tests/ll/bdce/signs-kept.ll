; run: opt --passes=bdce
; One copy of the sign bit is demanded, or may be.
; rewrites: none

define i32 @extend(i16 %x) {
  %wide = sext i16 %x to i32
  %field = and i32 %wide, 65537
  ret i32 %field
}

define i16 @shift(i32 %x) {
  %high = ashr i32 %x, 17
  %field = trunc i32 %high to i16
  ret i16 %field
}

define i16 @variable(i32 %x, i32 %n) {
  %high = ashr i32 %x, %n
  %field = trunc i32 %high to i16
  ret i16 %field
}
