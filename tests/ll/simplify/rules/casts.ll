; run: opt --passes=simplify --remarks
; twins: .not
; Each rule of casts.rules fires in the function of its name, and the twin after it is left alone.

; check: @zext-zext(
; check: %1 = zext i8 %x to i32
define i32 @zext-zext(i8 %x) {
  %1 = zext i8 %x to i16
  %2 = zext i16 %1 to i32
  ret i32 %2
}
define i32 @zext-zext.not(i8 %x) {
  %1 = sext i8 %x to i16
  %2 = zext i16 %1 to i32
  ret i32 %2
}

; check: @sext-sext(
; check: %1 = sext i8 %x to i32
define i32 @sext-sext(i8 %x) {
  %1 = sext i8 %x to i16
  %2 = sext i16 %1 to i32
  ret i32 %2
}
define i32 @sext-sext.not(i8 %x) {
  %1 = sext i8 %x to i16
  %2 = zext i16 %1 to i32
  ret i32 %2
}

; check: @trunc-trunc(
; check: %1 = trunc i64 %x to i16
define i16 @trunc-trunc(i64 %x) {
  %1 = trunc i64 %x to i32
  %2 = trunc i32 %1 to i16
  ret i16 %2
}
define i32 @trunc-trunc.not(i64 %x) {
  %1 = trunc i64 %x to i16
  %2 = sext i16 %1 to i32
  ret i32 %2
}

; check: @sext-of-positive(
; check: %1 = zext i16 %x to i64
define i64 @sext-of-positive(i16 %x) {
  %1 = zext i16 %x to i32
  %2 = sext i32 %1 to i64
  ret i64 %2
}
define i64 @sext-of-positive.not(i16 %x) {
  %1 = sext i16 %x to i32
  %2 = zext i32 %1 to i64
  ret i64 %2
}

; check: @trunc-undoes-zext(
; check: ret i32 %x
define i32 @trunc-undoes-zext(i32 %x) {
  %1 = zext i32 %x to i64
  %2 = trunc i64 %1 to i32
  ret i32 %2
}
define i32 @trunc-undoes-zext.not(i32 %x) {
  %1 = trunc i32 %x to i16
  %2 = sext i16 %1 to i32
  ret i32 %2
}

; check: @trunc-below-zext(
; check: %1 = trunc i32 %x to i16
define i16 @trunc-below-zext(i32 %x) {
  %1 = zext i32 %x to i64
  %2 = trunc i64 %1 to i16
  ret i16 %2
}
define i64 @trunc-below-zext.not(i32 %x) {
  %1 = trunc i32 %x to i16
  %2 = sext i16 %1 to i64
  ret i64 %2
}

; check: @trunc-shortens-zext(
; check: %1 = zext i16 %x to i32
define i32 @trunc-shortens-zext(i16 %x) {
  %1 = zext i16 %x to i64
  %2 = trunc i64 %1 to i32
  ret i32 %2
}
define i32 @trunc-shortens-zext.not(i16 %x) {
  %1 = sext i16 %x to i64
  %2 = call i64 @llvm.bitreverse.i64(i64 %1)
  %3 = trunc i64 %2 to i32
  ret i32 %3
}

; check: @trunc-undoes-sext(
; check: ret i32 %x
define i32 @trunc-undoes-sext(i32 %x) {
  %1 = sext i32 %x to i64
  %2 = trunc i64 %1 to i32
  ret i32 %2
}
define i64 @trunc-undoes-sext.not(i64 %x) {
  %1 = trunc i64 %x to i32
  %2 = sext i32 %1 to i64
  ret i64 %2
}

; check: @trunc-below-sext(
; check: %1 = trunc i32 %x to i16
define i16 @trunc-below-sext(i32 %x) {
  %1 = sext i32 %x to i64
  %2 = trunc i64 %1 to i16
  ret i16 %2
}
define i16 @trunc-below-sext.not(i32 %x) {
  %1 = sext i32 %x to i64
  %2 = call i64 @llvm.bswap.i64(i64 %1)
  %3 = trunc i64 %2 to i16
  ret i16 %3
}

; check: @trunc-shortens-sext(
; check: %1 = sext i16 %x to i32
define i32 @trunc-shortens-sext(i16 %x) {
  %1 = sext i16 %x to i64
  %2 = trunc i64 %1 to i32
  ret i32 %2
}
define i32 @trunc-shortens-sext.not(i16 %x) {
  %1 = sext i16 %x to i64
  %2 = lshr i64 %1, 40
  %3 = trunc i64 %2 to i32
  ret i32 %3
}

; check: @zext-trunc-to-mask(
; check: %1 = and i32 %x, 65535
define i32 @zext-trunc-to-mask(i32 %x) {
  %1 = trunc i32 %x to i16
  %2 = zext i16 %1 to i32
  ret i32 %2
}
define i32 @zext-trunc-to-mask.not(i32 %x) {
  %1 = trunc i32 %x to i16
  %2 = sext i16 %1 to i32
  ret i32 %2
}

; check: @zext-trunc-widens(
; check: %1 = zext i32 %x to i64
define i64 @zext-trunc-widens(i32 range(i32 0, 256) %x) {
  %1 = trunc i32 %x to i8
  %2 = zext i8 %1 to i64
  ret i64 %2
}
define i64 @zext-trunc-widens.not(i32 range(i32 0, 512) %x) {
  %1 = trunc i32 %x to i8
  %2 = zext i8 %1 to i64
  ret i64 %2
}

; check: @zext-trunc-narrows(
; check: %1 = trunc i64 %x to i32
; check: %2 = and i32 %1, 15
define i32 @zext-trunc-narrows(i64 %x) {
  %1 = trunc i64 %x to i8
  %2 = zext i8 %1 to i32
  %3 = and i32 %2, 15
  ret i32 %3
}
define i32 @zext-trunc-narrows.not(i64 %x) {
  %1 = trunc i64 %x to i8
  %2 = zext i8 %1 to i32
  %3 = add i32 %2, 15
  ret i32 %3
}

; check: @trunc-skips-mask(
; check: %1 = trunc i32 %x to i8
define i8 @trunc-skips-mask(i32 %x) {
  %1 = and i32 %x, 255
  %2 = trunc i32 %1 to i8
  ret i8 %2
}
define i8 @trunc-skips-mask.not(i32 %x) {
  %1 = and i32 %x, 254
  %2 = trunc i32 %1 to i8
  ret i8 %2
}

; check: @trunc-drops-field(
; check: %1 = trunc i32 %x to i16
define i16 @trunc-drops-field(i32 %x, i32 %y) {
  %1 = shl i32 %y, 16
  %2 = or i32 %x, %1
  %3 = trunc i32 %2 to i16
  ret i16 %3
}
define i16 @trunc-drops-field.not(i32 %x, i32 %y) {
  %1 = shl i32 %y, 15
  %2 = or i32 %x, %1
  %3 = trunc i32 %2 to i16
  ret i16 %3
}

; check: @trunc-drops-neighbour(
; check: %1 = lshr i32 %x, 8
; check: %2 = trunc i32 %1 to i8
define i8 @trunc-drops-neighbour(i32 %x, i32 %y) {
  %1 = shl i32 %y, 16
  %2 = or i32 %x, %1
  %3 = lshr i32 %2, 8
  %4 = trunc i32 %3 to i8
  ret i8 %4
}
define i8 @trunc-drops-neighbour.not(i32 %x, i32 %y) {
  %1 = shl i32 %y, 15
  %2 = or i32 %x, %1
  %3 = lshr i32 %2, 8
  %4 = trunc i32 %3 to i8
  ret i8 %4
}

; check: @and-of-zexts(
; check: %1 = and i16 %x, %y
; check: %2 = zext i16 %1 to i32
define i32 @and-of-zexts(i16 %x, i16 %y) {
  %1 = zext i16 %x to i32
  %2 = zext i16 %y to i32
  %3 = and i32 %1, %2
  ret i32 %3
}
define i32 @and-of-zexts.not(i16 %x, i16 %y) {
  %1 = zext i16 %x to i32
  %2 = sext i16 %y to i32
  %3 = and i32 %1, %2
  ret i32 %3
}

; check: @or-of-zexts(
; check: %1 = or i16 %x, %y
; check: %2 = zext i16 %1 to i32
define i32 @or-of-zexts(i16 %x, i16 %y) {
  %1 = zext i16 %x to i32
  %2 = zext i16 %y to i32
  %3 = or i32 %1, %2
  ret i32 %3
}
define i32 @or-of-zexts.not(i16 %x, i16 %y) {
  %1 = zext i16 %x to i32
  %2 = sext i16 %y to i32
  %3 = or i32 %1, %2
  ret i32 %3
}

; check: @xor-of-zexts(
; check: %1 = xor i16 %x, %y
; check: %2 = zext i16 %1 to i32
define i32 @xor-of-zexts(i16 %x, i16 %y) {
  %1 = zext i16 %x to i32
  %2 = zext i16 %y to i32
  %3 = xor i32 %1, %2
  ret i32 %3
}
define i32 @xor-of-zexts.not(i16 %x, i16 %y) {
  %1 = zext i16 %x to i32
  %2 = sext i16 %y to i32
  %3 = xor i32 %1, %2
  ret i32 %3
}

; check: @mask-before-zext(
; check: %1 = and i32 %x, 12
; check: %2 = zext i32 %1 to i64
define i64 @mask-before-zext(i32 %x) {
  %1 = zext i32 %x to i64
  %2 = and i64 %1, 12
  ret i64 %2
}
define i64 @mask-before-zext.not(i32 %x) {
  %1 = zext i32 %x to i64
  %2 = or i64 %1, 12
  ret i64 %2
}

; check: @lshr-before-zext(
; check: %1 = lshr i32 %x, 3
; check: %2 = zext i32 %1 to i64
define i64 @lshr-before-zext(i32 %x) {
  %1 = zext i32 %x to i64
  %2 = lshr i64 %1, 3
  ret i64 %2
}
define i64 @lshr-before-zext.not(i32 %x) {
  %1 = sext i32 %x to i64
  %2 = lshr i64 %1, 3
  ret i64 %2
}

; check: @ashr-before-sext(
; check: %1 = ashr i32 %x, 3
; check: %2 = sext i32 %1 to i64
define i64 @ashr-before-sext(i32 %x) {
  %1 = sext i32 %x to i64
  %2 = ashr i64 %1, 3
  ret i64 %2
}
define i64 @ashr-before-sext.not(i32 %x) {
  %1 = sext i32 %x to i64
  %2 = lshr i64 %1, 3
  ret i64 %2
}

; check: @mask-hides-sext(
; check: %1 = and i32 %x, 12
; check: %2 = zext i32 %1 to i64
define i64 @mask-hides-sext(i32 %x) {
  %1 = sext i32 %x to i64
  %2 = and i64 %1, 12
  ret i64 %2
}
define i64 @mask-hides-sext.not(i32 %x) {
  %1 = sext i32 %x to i64
  %2 = and i64 %1, -9223372036854775796
  ret i64 %2
}

; check: @neg-of-truth(
; check: %1 = sext i1 %b to i32
define i32 @neg-of-truth(i1 %b) {
  %1 = zext i1 %b to i32
  %2 = sub i32 0, %1
  ret i32 %2
}
define i32 @neg-of-truth.not(i1 %b) {
  %1 = zext i1 %b to i32
  %2 = sub i32 1, %1
  ret i32 %2
}

; check: @flip-truth(
; check: %1 = xor i1 %b, true
; check: %2 = zext i1 %1 to i64
define i64 @flip-truth(i1 %b) {
  %1 = zext i1 %b to i64
  %2 = xor i64 %1, 1
  ret i64 %2
}
define i64 @flip-truth.not(i1 %b) {
  %1 = zext i1 %b to i64
  %2 = xor i64 %1, 2
  ret i64 %2
}

; check: @mask-by-truth(
; check: %1 = select i1 %b, i32 %x, i32 0
define i32 @mask-by-truth(i1 %b, i32 %x) {
  %1 = sext i1 %b to i32
  %2 = and i32 %1, %x
  ret i32 %2
}
define i32 @mask-by-truth.not(i1 %b, i32 %x) {
  %1 = zext i1 %b to i32
  %2 = and i32 %1, %x
  ret i32 %2
}

; check: @mul-by-truth(
; check: %1 = select i1 %b, i32 %x, i32 0
define i32 @mul-by-truth(i1 %b, i32 %x) {
  %1 = zext i1 %b to i32
  %2 = mul i32 %1, %x
  ret i32 %2
}
define i32 @mul-by-truth.not(i1 %b, i32 %x) {
  %1 = sext i1 %b to i32
  %2 = mul i32 %1, %x
  ret i32 %2
}

declare i64 @llvm.bitreverse.i64(i64)
declare i64 @llvm.bswap.i64(i64)
