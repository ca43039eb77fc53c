; run: opt --passes=simplify --remarks
; twins: .not
; Each rule of shifts.rules fires in the function of its name, and the twin after it is left alone.

; check: @shl-zero(
; check: ret i32 %x
define i32 @shl-zero(i32 %x) {
  %1 = shl i32 %x, 0
  ret i32 %1
}
define i32 @shl-zero.not(i32 %x) {
  %1 = shl i32 %x, 1
  ret i32 %1
}

; check: @lshr-zero(
; check: ret i32 %x
define i32 @lshr-zero(i32 %x) {
  %1 = lshr i32 %x, 0
  ret i32 %1
}
define i32 @lshr-zero.not(i32 %x) {
  %1 = lshr i32 %x, 1
  ret i32 %1
}

; check: @ashr-zero(
; check: ret i32 %x
define i32 @ashr-zero(i32 %x) {
  %1 = ashr i32 %x, 0
  ret i32 %1
}
define i32 @ashr-zero.not(i32 %x) {
  %1 = ashr i32 %x, 1
  ret i32 %1
}

; check: @shl-shl(
; check: %1 = shl i32 %x, 8
define i32 @shl-shl(i32 %x) {
  %1 = shl i32 %x, 5
  %2 = shl i32 %1, 3
  ret i32 %2
}
define i32 @shl-shl.not(i32 %x) {
  %1 = lshr i32 %x, 5
  %2 = shl i32 %1, 3
  ret i32 %2
}

; check: @lshr-lshr(
; check: %1 = lshr i32 %x, 8
define i32 @lshr-lshr(i32 %x) {
  %1 = lshr i32 %x, 5
  %2 = lshr i32 %1, 3
  ret i32 %2
}
define i32 @lshr-lshr.not(i32 %x) {
  %1 = ashr i32 %x, 5
  %2 = lshr i32 %1, 3
  ret i32 %2
}

; check: @ashr-ashr(
; check: %1 = ashr i32 %x, 8
define i32 @ashr-ashr(i32 %x) {
  %1 = ashr i32 %x, 5
  %2 = ashr i32 %1, 3
  ret i32 %2
}
define i32 @ashr-ashr.not(i32 %x) {
  %1 = shl i32 %x, 5
  %2 = ashr i32 %1, 3
  ret i32 %2
}

; check: @up-down-to-mask(
; check: %1 = and i32 %x, 536870911
define i32 @up-down-to-mask(i32 %x) {
  %1 = shl i32 %x, 3
  %2 = lshr i32 %1, 3
  ret i32 %2
}
define i32 @up-down-to-mask.not(i32 %x) {
  %1 = shl i32 %x, 3
  %2 = lshr i32 %1, 4
  ret i32 %2
}

; check: @down-up-to-mask(
; check: %1 = and i32 %x, -8
define i32 @down-up-to-mask(i32 %x) {
  %1 = lshr i32 %x, 3
  %2 = shl i32 %1, 3
  ret i32 %2
}
define i32 @down-up-to-mask.not(i32 %x) {
  %1 = lshr i32 %x, 3
  %2 = shl i32 %1, 4
  ret i32 %2
}

; check: @up-then-less-down(
; check: %1 = shl i32 %x, 5
define i32 @up-then-less-down(i32 range(i32 0, 256) %x) {
  %1 = shl i32 %x, 8
  %2 = lshr i32 %1, 3
  ret i32 %2
}
define i32 @up-then-less-down.not(i32 %x) {
  %1 = shl i32 %x, 8
  %2 = lshr i32 %1, 3
  ret i32 %2
}

; check: @up-then-more-down(
; check: %1 = lshr i32 %x, 5
define i32 @up-then-more-down(i32 range(i32 0, 4096) %x) {
  %1 = shl i32 %x, 3
  %2 = lshr i32 %1, 8
  ret i32 %2
}
define i32 @up-then-more-down.not(i32 %x) {
  %1 = shl i32 %x, 3
  %2 = lshr i32 %1, 8
  ret i32 %2
}

; check: @down-then-less-up(
; check: %1 = lshr i32 %x, 5
; check: %2 = and i32 %1, 248
define i32 @down-then-less-up(i32 %x) {
  %1 = lshr i32 %x, 8
  %2 = shl i32 %1, 3
  %3 = and i32 %2, 248
  ret i32 %3
}
define i32 @down-then-less-up.not(i32 %x) {
  %1 = lshr i32 %x, 8
  %2 = shl i32 %1, 3
  %3 = or i32 %2, 248
  ret i32 %3
}

; check: @down-then-more-up(
; check: %1 = shl i32 %x, 5
; check: %2 = and i32 %1, 65280
define i32 @down-then-more-up(i32 %x) {
  %1 = lshr i32 %x, 3
  %2 = shl i32 %1, 8
  %3 = and i32 %2, 65280
  ret i32 %3
}
define i32 @down-then-more-up.not(i32 %x) {
  %1 = lshr i32 %x, 3
  %2 = shl i32 %1, 8
  %3 = or i32 %2, 65280
  ret i32 %3
}

; check: @shl-through-mask(
; check: %1 = shl i32 %x, 24
define i32 @shl-through-mask(i32 %x) {
  %1 = and i32 %x, 255
  %2 = shl i32 %1, 24
  ret i32 %2
}
define i32 @shl-through-mask.not(i32 %x) {
  %1 = and i32 %x, 255
  %2 = shl i32 %1, 23
  ret i32 %2
}

; check: @lshr-through-mask(
; check: %1 = lshr i32 %x, 4
define i32 @lshr-through-mask(i32 %x) {
  %1 = and i32 %x, -16
  %2 = lshr i32 %1, 4
  ret i32 %2
}
define i32 @lshr-through-mask.not(i32 %x) {
  %1 = and i32 %x, -16
  %2 = lshr i32 %1, 3
  ret i32 %2
}

; check: @lshr-drops-field(
; check: %1 = lshr i32 %x, 3
define i32 @lshr-drops-field(i32 %x, i32 range(i32 0, 2) %y) {
  %1 = or i32 %x, %y
  %2 = lshr i32 %1, 3
  ret i32 %2
}
define i32 @lshr-drops-field.not(i32 %x, i32 %y) {
  %1 = or i32 %x, %y
  %2 = lshr i32 %1, 3
  ret i32 %2
}

; check: @shl-drops-field(
; check: %1 = shl i32 %x, 16
define i32 @shl-drops-field(i32 %x) {
  %1 = or i32 %x, 65536
  %2 = shl i32 %1, 16
  ret i32 %2
}
define i32 @shl-drops-field.not(i32 %x) {
  %1 = or i32 %x, 32768
  %2 = shl i32 %1, 16
  ret i32 %2
}

; check: @mask-drops-field(
; check: %1 = lshr i32 %x, 8
; check: %2 = and i32 %1, 255
define i32 @mask-drops-field(i32 %x, i32 %y) {
  %1 = shl i32 %y, 16
  %2 = or i32 %x, %1
  %3 = lshr i32 %2, 8
  %4 = and i32 %3, 255
  ret i32 %4
}
define i32 @mask-drops-field.not(i32 %x, i32 %y) {
  %1 = shl i32 %y, 15
  %2 = or i32 %x, %1
  %3 = lshr i32 %2, 8
  %4 = and i32 %3, 255
  ret i32 %4
}

; check: @ashr-of-positive(
; check: %1 = lshr i32 %x, 7
define i32 @ashr-of-positive(i32 range(i32 0, 4096) %x) {
  %1 = ashr i32 %x, 3
  %2 = lshr i32 %1, 4
  ret i32 %2
}
define i32 @ashr-of-positive.not(i32 %x) {
  %1 = ashr i32 %x, 3
  %2 = lshr i32 %1, 4
  ret i32 %2
}

; check: @mask-hides-sign(
; check: %1 = lshr i32 %x, 24
define i32 @mask-hides-sign(i32 %x) {
  %1 = ashr i32 %x, 24
  %2 = and i32 %1, 255
  ret i32 %2
}
define i32 @mask-hides-sign.not(i32 %x) {
  %1 = ashr i32 %x, 24
  %2 = and i32 %1, 256
  ret i32 %2
}

; check: @sign-of-ashr(
; check: %1 = lshr i32 %x, 31
define i32 @sign-of-ashr(i32 %x, i32 %n) {
  %1 = ashr i32 %x, %n
  %2 = lshr i32 %1, 31
  ret i32 %2
}
define i32 @sign-of-ashr.not(i32 %x, i32 %n) {
  %1 = ashr i32 %x, %n
  %2 = lshr i32 %1, 30
  ret i32 %2
}

; check: @neg-sign-to-ashr(
; check: %1 = ashr i32 %x, 31
define i32 @neg-sign-to-ashr(i32 %x) {
  %1 = lshr i32 %x, 31
  %2 = sub i32 0, %1
  ret i32 %2
}
define i32 @neg-sign-to-ashr.not(i32 %x) {
  %1 = lshr i32 %x, 30
  %2 = sub i32 0, %1
  ret i32 %2
}

; check: @shifts-to-sext(
; check: %1 = sext i8 %x to i16
define i16 @shifts-to-sext(i8 %x) {
  %1 = zext i8 %x to i16
  %2 = shl i16 %1, 8
  %3 = ashr i16 %2, 8
  ret i16 %3
}
define i16 @shifts-to-sext.not(i8 %x) {
  %1 = zext i8 %x to i16
  %2 = shl i16 %1, 8
  %3 = ashr i16 %2, 9
  ret i16 %3
}

; check: @factor-shl-from-or(
; check: %1 = or i32 %x, %y
; check: %2 = shl i32 %1, %n
define i32 @factor-shl-from-or(i32 %x, i32 %n, i32 %y) {
  %1 = shl i32 %x, %n
  %2 = shl i32 %y, %n
  %3 = or i32 %1, %2
  ret i32 %3
}
define i32 @factor-shl-from-or.not(i32 %x, i32 %n, i32 %y, i32 %u) {
  %1 = shl i32 %x, %n
  %2 = shl i32 %y, %u
  %3 = or i32 %1, %2
  ret i32 %3
}

; check: @factor-shl-from-add(
; check: %1 = add i32 %x, %y
; check: %2 = shl i32 %1, 3
define i32 @factor-shl-from-add(i32 %x, i32 %y) {
  %1 = shl i32 %x, 3
  %2 = shl i32 %y, 3
  %3 = add i32 %1, %2
  ret i32 %3
}
define i32 @factor-shl-from-add.not(i32 %x, i32 %y) {
  %1 = shl i32 %x, 3
  %2 = shl i32 %y, 4
  %3 = add i32 %1, %2
  ret i32 %3
}

; check: @factor-lshr-from-and(
; check: %1 = and i32 %x, %y
; check: %2 = lshr i32 %1, %n
define i32 @factor-lshr-from-and(i32 %x, i32 %n, i32 %y) {
  %1 = lshr i32 %x, %n
  %2 = lshr i32 %y, %n
  %3 = and i32 %1, %2
  ret i32 %3
}
define i32 @factor-lshr-from-and.not(i32 %x, i32 %n, i32 %y, i32 %u) {
  %1 = lshr i32 %x, %n
  %2 = lshr i32 %y, %u
  %3 = and i32 %1, %2
  ret i32 %3
}

; check: @factor-lshr-from-xor(
; check: %1 = xor i32 %x, %y
; check: %2 = lshr i32 %1, %n
define i32 @factor-lshr-from-xor(i32 %x, i32 %n, i32 %y) {
  %1 = lshr i32 %x, %n
  %2 = lshr i32 %y, %n
  %3 = xor i32 %1, %2
  ret i32 %3
}
define i32 @factor-lshr-from-xor.not(i32 %x, i32 %n, i32 %y, i32 %u) {
  %1 = lshr i32 %x, %n
  %2 = lshr i32 %y, %u
  %3 = xor i32 %1, %2
  ret i32 %3
}

; check: @shl-shifted-constant(
; check: %1 = shl i32 96, %n
define i32 @shl-shifted-constant(i32 %n) {
  %1 = shl i32 12, %n
  %2 = shl i32 %1, 3
  ret i32 %2
}
define i32 @shl-shifted-constant.not(i32 %n) {
  %1 = lshr i32 12, %n
  %2 = shl i32 %1, 3
  ret i32 %2
}

; check: @shift-offset(
; check: %1 = shl i32 %x, 3
; check: %2 = add i32 %1, 106
define i32 @shift-offset(i32 %x) {
  %1 = add i32 %x, 12
  %2 = shl i32 %1, 3
  %3 = add i32 %2, 10
  ret i32 %3
}
define i32 @shift-offset.not(i32 %x) {
  %1 = xor i32 %x, 12
  %2 = shl i32 %1, 3
  %3 = add i32 %2, 10
  ret i32 %3
}
