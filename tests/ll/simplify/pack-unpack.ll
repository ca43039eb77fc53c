; run: opt --passes=simplify
; No one rule sees through a whole packing. Several do, by way of forms that gain nothing.
; check: @high_half(
; check-not: =
; check: ret i32 %hi
; check: @repack(
; check-not: =
; check: ret i64 %x
; check: @field(
; check-not: =
; check: ret i8 %g

define i32 @high_half(i32 %lo, i32 %hi) {
  %l = zext i32 %lo to i64
  %h = zext i32 %hi to i64
  %up = shl i64 %h, 32
  %pair = or i64 %up, %l
  %down = lshr i64 %pair, 32
  %r = trunc i64 %down to i32
  ret i32 %r
}

define i64 @repack(i64 %x) {
  %lo = trunc i64 %x to i32
  %down = lshr i64 %x, 32
  %hi = trunc i64 %down to i32
  %l = zext i32 %lo to i64
  %h = zext i32 %hi to i64
  %up = shl i64 %h, 32
  %pair = or i64 %up, %l
  ret i64 %pair
}

define i8 @field(i32 %word, i8 %g) {
  %hole = and i32 %word, -65281
  %wide = zext i8 %g to i32
  %placed = shl i32 %wide, 8
  %filled = or i32 %hole, %placed
  %down = lshr i32 %filled, 8
  %r = trunc i32 %down to i8
  ret i8 %r
}
