; run: opt --passes=bdce
; check: @fits
; check-not: i64
; check: mul nuw nsw i32 %red, 77
; check-not: i64
; check: zext i32 %luma to i64
define i64 @fits(i32 %pixel) {
  %wide = zext i32 %pixel to i64
  %red = and i64 %wide, 255
  %shifted = lshr i64 %wide, 8
  %green = and i64 %shifted, 255
  %a = mul nuw nsw i64 %red, 77
  %b = mul nuw nsw i64 %green, 150
  %sum = add nuw nsw i64 %a, %b
  %luma = lshr i64 %sum, 8
  ret i64 %luma
}

; The flags were about the high bits too.
; check: @low_bits_only
; check: %product = mul i32
; check: %sum = add i32 %product, 7
; check: ret i32 %sum
define i32 @low_bits_only(i64 %x, i64 %y) {
  %product = mul nsw i64 %x, %y
  %sum = add nuw i64 %product, 7
  %low = trunc i64 %sum to i32
  ret i32 %low
}

; check: @signed
; check: %difference = sub nsw i32
; check: @llvm.smax.i32
; check: sext i32 %clamped to i64
define i64 @signed(i16 %a, i16 %b) {
  %x = sext i16 %a to i64
  %y = sext i16 %b to i64
  %difference = sub nsw i64 %x, %y
  %half = ashr i64 %difference, 1
  %clamped = call i64 @llvm.smax.i64(i64 %half, i64 -100)
  ret i64 %clamped
}

; Values with the top bit set are positive when wide.
; check: @compared
; check: icmp ult i32 %a, %b
define i1 @compared(i32 %a, i32 %b) {
  %x = zext i32 %a to i64
  %y = zext i32 %b to i64
  %less = icmp slt i64 %x, %y
  ret i1 %less
}

; check: @lanes
; check: mul <2 x i32> %a, <i32 3, i32 5>
define <2 x i32> @lanes(<2 x i32> %a) {
  %x = zext <2 x i32> %a to <2 x i64>
  %product = mul <2 x i64> %x, <i64 3, i64 5>
  %low = trunc <2 x i64> %product to <2 x i32>
  ret <2 x i32> %low
}

; Below 32 bits, only because three casts disappear.
; check: @bytes
; check: add i8 %a, %b
define i8 @bytes(i8 %a, i8 %b) {
  %x = zext i8 %a to i32
  %y = zext i8 %b to i32
  %sum = add i32 %x, %y
  %low = trunc i32 %sum to i8
  ret i8 %low
}

; The shift has to wait a round, until its operand is known to fit.
; check: @middle_bits
; check: mul i32
; check: lshr i32
define i8 @middle_bits(i64 %x) {
  %product = mul i64 %x, 40503
  %shifted = lshr i64 %product, 20
  %byte = trunc i64 %shifted to i8
  ret i8 %byte
}
