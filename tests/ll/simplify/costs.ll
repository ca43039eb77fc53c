; run: opt --passes=simplify
; Each has another form that a GPU runs no faster.
; rewrites: none

; The product keeps its flag.
define i32 @power_of_two(i32 %x) {
  %r = mul nsw i32 %x, 4
  ret i32 %r
}

; There is no 8-bit arithmetic, and 16-bit is no faster than 32.
define i32 @byte(i8 %x) {
  %wide = zext i8 %x to i32
  %r = and i32 %wide, 15
  ret i32 %r
}

define i32 @half(i16 %x) {
  %wide = zext i16 %x to i32
  %r = lshr i32 %wide, 3
  ret i32 %r
}

; Nor is there a funnel shift for bytes.
define i8 @byte_rotation(i8 %x) {
  %up = shl i8 %x, 3
  %down = lshr i8 %x, 5
  %r = or i8 %up, %down
  ret i8 %r
}
