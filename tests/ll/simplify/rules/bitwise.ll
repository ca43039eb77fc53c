; run: opt --passes=simplify --remarks
; twins: .not
; Each rule of bitwise.rules fires in the function of its name, and the twin after it is left alone.

; check: @and-self(
; check: ret i32 %x
define i32 @and-self(i32 %x) {
  %1 = and i32 %x, %x
  ret i32 %1
}
define i32 @and-self.not(i32 %x, i32 %u) {
  %1 = and i32 %x, %u
  ret i32 %1
}

; check: @or-self(
; check: ret i32 %x
define i32 @or-self(i32 %x) {
  %1 = or i32 %x, %x
  ret i32 %1
}
define i32 @or-self.not(i32 %x, i32 %u) {
  %1 = or i32 %x, %u
  ret i32 %1
}

; check: @xor-self(
; check: ret i32 0
define i32 @xor-self(i32 %x) {
  %1 = xor i32 %x, %x
  ret i32 %1
}
define i32 @xor-self.not(i32 %x, i32 %u) {
  %1 = xor i32 %x, %u
  ret i32 %1
}

; check: @xor-zero(
; check: ret i32 %x
define i32 @xor-zero(i32 %x) {
  %1 = xor i32 %x, 0
  ret i32 %1
}
define i32 @xor-zero.not(i32 %x) {
  %1 = xor i32 %x, 1
  ret i32 %1
}

; check: @and-complement(
; check: ret i32 0
define i32 @and-complement(i32 %x) {
  %1 = xor i32 %x, -1
  %2 = and i32 %x, %1
  ret i32 %2
}
define i32 @and-complement.not(i32 %x, i32 %u) {
  %1 = xor i32 %u, -1
  %2 = and i32 %x, %1
  ret i32 %2
}

; check: @or-complement(
; check: ret i32 -1
define i32 @or-complement(i32 %x) {
  %1 = xor i32 %x, -1
  %2 = or i32 %x, %1
  ret i32 %2
}
define i32 @or-complement.not(i32 %x, i32 %u) {
  %1 = xor i32 %u, -1
  %2 = or i32 %x, %1
  ret i32 %2
}

; check: @and-clears-nothing(
; check: ret i32 %x
define i32 @and-clears-nothing(i32 range(i32 0, 256) %x) {
  %1 = and i32 %x, 255
  ret i32 %1
}
define i32 @and-clears-nothing.not(i32 range(i32 0, 257) %x) {
  %1 = and i32 %x, 255
  ret i32 %1
}

; check: @or-sets-nothing(
; check: ret i32 %x
define i32 @or-sets-nothing(i32 range(i32 256, 512) %x) {
  %1 = or i32 %x, 256
  ret i32 %1
}
define i32 @or-sets-nothing.not(i32 range(i32 255, 512) %x) {
  %1 = or i32 %x, 256
  ret i32 %1
}

; check: @and-and-constants(
; check: %1 = and i32 %x, 8
define i32 @and-and-constants(i32 %x) {
  %1 = and i32 %x, 12
  %2 = and i32 %1, 10
  ret i32 %2
}
define i32 @and-and-constants.not(i32 %x) {
  %1 = or i32 %x, 12
  %2 = and i32 %1, 10
  ret i32 %2
}

; check: @or-or-constants(
; check: %1 = or i32 %x, 14
define i32 @or-or-constants(i32 %x) {
  %1 = or i32 %x, 12
  %2 = or i32 %1, 10
  ret i32 %2
}
define i32 @or-or-constants.not(i32 %x) {
  %1 = xor i32 %x, 12
  %2 = or i32 %1, 10
  ret i32 %2
}

; check: @xor-xor-constants(
; check: %1 = xor i32 %x, 6
define i32 @xor-xor-constants(i32 %x) {
  %1 = xor i32 %x, 12
  %2 = xor i32 %1, 10
  ret i32 %2
}
define i32 @xor-xor-constants.not(i32 %x) {
  %1 = or i32 %x, 12
  %2 = xor i32 %1, 10
  ret i32 %2
}

; check: @mask-skips-or(
; check: %1 = and i32 %x, 12
define i32 @mask-skips-or(i32 %x, i32 range(i32 0, 2) %y) {
  %1 = or i32 %x, %y
  %2 = and i32 %1, 12
  ret i32 %2
}
define i32 @mask-skips-or.not(i32 %x, i32 %y) {
  %1 = or i32 %x, %y
  %2 = and i32 %1, 12
  ret i32 %2
}

; check: @mask-skips-xor(
; check: %1 = and i32 %x, 12
define i32 @mask-skips-xor(i32 %x, i32 range(i32 0, 2) %y) {
  %1 = xor i32 %x, %y
  %2 = and i32 %1, 12
  ret i32 %2
}
define i32 @mask-skips-xor.not(i32 %x, i32 %y) {
  %1 = xor i32 %x, %y
  %2 = and i32 %1, 12
  ret i32 %2
}

; check: @mask-skips-add(
; check: %1 = and i32 %x, 240
define i32 @mask-skips-add(i32 %x) {
  %1 = add i32 %x, 256
  %2 = and i32 %1, 240
  ret i32 %2
}
define i32 @mask-skips-add.not(i32 %x) {
  %1 = add i32 %x, 8
  %2 = and i32 %1, 240
  ret i32 %2
}

; check: @or-hides-mask(
; check: %1 = or i32 %x, 255
define i32 @or-hides-mask(i32 %x) {
  %1 = and i32 %x, -256
  %2 = or i32 %1, 255
  ret i32 %2
}
define i32 @or-hides-mask.not(i32 %x) {
  %1 = and i32 %x, -256
  %2 = or i32 %1, 127
  ret i32 %2
}

; check: @disjoint-xor-to-or(
; check: %1 = call i32 @llvm.fshl.i32(i32 %x, i32 %x, i32 8)
define i32 @disjoint-xor-to-or(i32 %x) {
  %1 = shl i32 %x, 8
  %2 = lshr i32 %x, 24
  %3 = xor i32 %1, %2
  ret i32 %3
}
define i32 @disjoint-xor-to-or.not(i32 %x) {
  %1 = shl i32 %x, 8
  %2 = lshr i32 %x, 23
  %3 = xor i32 %1, %2
  ret i32 %3
}

; check: @disjoint-add-to-or(
; check: %1 = and i32 %x, 16777215
define i32 @disjoint-add-to-or(i32 %x, i32 range(i32 0, 256) %y) {
  %1 = shl i32 %x, 8
  %2 = add i32 %1, %y
  %3 = lshr i32 %2, 8
  ret i32 %3
}
define i32 @disjoint-add-to-or.not(i32 %x, i32 range(i32 0, 512) %y) {
  %1 = shl i32 %x, 8
  %2 = add i32 %1, %y
  %3 = lshr i32 %2, 8
  ret i32 %3
}

; check: @and-absorbs-or(
; check: ret i32 %x
define i32 @and-absorbs-or(i32 %x, i32 %y) {
  %1 = or i32 %x, %y
  %2 = and i32 %x, %1
  ret i32 %2
}
define i32 @and-absorbs-or.not(i32 %x, i32 %u, i32 %y) {
  %1 = or i32 %u, %y
  %2 = and i32 %x, %1
  ret i32 %2
}

; check: @or-absorbs-and(
; check: ret i32 %x
define i32 @or-absorbs-and(i32 %x, i32 %y) {
  %1 = and i32 %x, %y
  %2 = or i32 %x, %1
  ret i32 %2
}
define i32 @or-absorbs-and.not(i32 %x, i32 %u, i32 %y) {
  %1 = and i32 %u, %y
  %2 = or i32 %x, %1
  ret i32 %2
}

; check: @and-repeats(
; check: %1 = and i32 %x, %y
define i32 @and-repeats(i32 %x, i32 %y) {
  %1 = and i32 %x, %y
  %2 = and i32 %x, %1
  ret i32 %2
}
define i32 @and-repeats.not(i32 %x, i32 %u, i32 %y) {
  %1 = and i32 %u, %y
  %2 = and i32 %x, %1
  ret i32 %2
}

; check: @or-repeats(
; check: %1 = or i32 %x, %y
define i32 @or-repeats(i32 %x, i32 %y) {
  %1 = or i32 %x, %y
  %2 = or i32 %x, %1
  ret i32 %2
}
define i32 @or-repeats.not(i32 %x, i32 %u, i32 %y) {
  %1 = or i32 %u, %y
  %2 = or i32 %x, %1
  ret i32 %2
}

; check: @xor-cancels(
; check: ret i32 %x
define i32 @xor-cancels(i32 %x, i32 %y) {
  %1 = xor i32 %x, %y
  %2 = xor i32 %1, %y
  ret i32 %2
}
define i32 @xor-cancels.not(i32 %x, i32 %y, i32 %u) {
  %1 = xor i32 %x, %y
  %2 = xor i32 %1, %u
  ret i32 %2
}

; check: @xor-cancels-across(
; check: %1 = xor i32 %y, %z
define i32 @xor-cancels-across(i32 %x, i32 %y, i32 %z) {
  %1 = xor i32 %x, %y
  %2 = xor i32 %x, %z
  %3 = xor i32 %1, %2
  ret i32 %3
}
define i32 @xor-cancels-across.not(i32 %x, i32 %y, i32 %u, i32 %z) {
  %1 = xor i32 %x, %y
  %2 = xor i32 %u, %z
  %3 = xor i32 %1, %2
  ret i32 %3
}

; check: @and-decides-or(
; check: %1 = and i32 %x, %y
define i32 @and-decides-or(i32 %x, i32 %y) {
  %1 = xor i32 %x, -1
  %2 = or i32 %1, %y
  %3 = and i32 %x, %2
  ret i32 %3
}
define i32 @and-decides-or.not(i32 %x, i32 %u, i32 %y) {
  %1 = xor i32 %u, -1
  %2 = or i32 %1, %y
  %3 = and i32 %x, %2
  ret i32 %3
}

; check: @or-decides-and(
; check: %1 = or i32 %x, %y
define i32 @or-decides-and(i32 %x, i32 %y) {
  %1 = xor i32 %x, -1
  %2 = and i32 %1, %y
  %3 = or i32 %x, %2
  ret i32 %3
}
define i32 @or-decides-and.not(i32 %x, i32 %u, i32 %y) {
  %1 = xor i32 %u, -1
  %2 = and i32 %1, %y
  %3 = or i32 %x, %2
  ret i32 %3
}

; check: @or-of-nots(
; check: %1 = and i32 %x, %y
; check: %2 = xor i32 %1, -1
define i32 @or-of-nots(i32 %x, i32 %y) {
  %1 = xor i32 %x, -1
  %2 = xor i32 %y, -1
  %3 = or i32 %1, %2
  ret i32 %3
}
define i32 @or-of-nots.not(i32 %x, i32 %y) {
  %1 = xor i32 %x, -1
  %2 = xor i32 %y, -2
  %3 = or i32 %1, %2
  ret i32 %3
}

; check: @and-of-nots(
; check: %1 = or i32 %x, %y
; check: %2 = xor i32 %1, -1
define i32 @and-of-nots(i32 %x, i32 %y) {
  %1 = xor i32 %x, -1
  %2 = xor i32 %y, -1
  %3 = and i32 %1, %2
  ret i32 %3
}
define i32 @and-of-nots.not(i32 %x, i32 %y) {
  %1 = xor i32 %x, -1
  %2 = xor i32 %y, -2
  %3 = and i32 %1, %2
  ret i32 %3
}

; check: @factor-and-from-or(
; check: %1 = or i32 %y, %z
; check: %2 = and i32 %x, %1
define i32 @factor-and-from-or(i32 %x, i32 %y, i32 %z) {
  %1 = and i32 %x, %y
  %2 = and i32 %x, %z
  %3 = or i32 %1, %2
  ret i32 %3
}
define i32 @factor-and-from-or.not(i32 %x, i32 %y, i32 %u, i32 %z) {
  %1 = and i32 %x, %y
  %2 = and i32 %u, %z
  %3 = or i32 %1, %2
  ret i32 %3
}

; check: @factor-and-from-xor(
; check: %1 = xor i32 %y, %z
; check: %2 = and i32 %x, %1
define i32 @factor-and-from-xor(i32 %x, i32 %y, i32 %z) {
  %1 = and i32 %x, %y
  %2 = and i32 %x, %z
  %3 = xor i32 %1, %2
  ret i32 %3
}
define i32 @factor-and-from-xor.not(i32 %x, i32 %y, i32 %u, i32 %z) {
  %1 = and i32 %x, %y
  %2 = and i32 %u, %z
  %3 = xor i32 %1, %2
  ret i32 %3
}

; check: @factor-or-from-and(
; check: %1 = and i32 %y, %z
; check: %2 = or i32 %x, %1
define i32 @factor-or-from-and(i32 %x, i32 %y, i32 %z) {
  %1 = or i32 %x, %y
  %2 = or i32 %x, %z
  %3 = and i32 %1, %2
  ret i32 %3
}
define i32 @factor-or-from-and.not(i32 %x, i32 %y, i32 %u, i32 %z) {
  %1 = or i32 %x, %y
  %2 = or i32 %u, %z
  %3 = and i32 %1, %2
  ret i32 %3
}

; check: @both-or-one-to-or(
; check: %1 = or i32 %x, %y
define i32 @both-or-one-to-or(i32 %x, i32 %y) {
  %1 = and i32 %x, %y
  %2 = xor i32 %x, %y
  %3 = or i32 %1, %2
  ret i32 %3
}
define i32 @both-or-one-to-or.not(i32 %x, i32 %y, i32 %u) {
  %1 = and i32 %x, %y
  %2 = xor i32 %x, %u
  %3 = or i32 %1, %2
  ret i32 %3
}

; check: @any-not-both-to-xor(
; check: %1 = xor i32 %x, %y
define i32 @any-not-both-to-xor(i32 %x, i32 %y) {
  %1 = or i32 %x, %y
  %2 = and i32 %x, %y
  %3 = xor i32 %2, -1
  %4 = and i32 %1, %3
  ret i32 %4
}
define i32 @any-not-both-to-xor.not(i32 %x, i32 %y, i32 %u) {
  %1 = or i32 %x, %y
  %2 = and i32 %x, %u
  %3 = xor i32 %2, -1
  %4 = and i32 %1, %3
  ret i32 %4
}

; check: @either-alone-to-xor(
; check: %1 = xor i32 %x, %y
define i32 @either-alone-to-xor(i32 %x, i32 %y) {
  %1 = xor i32 %y, -1
  %2 = and i32 %x, %1
  %3 = xor i32 %x, -1
  %4 = and i32 %3, %y
  %5 = or i32 %2, %4
  ret i32 %5
}
define i32 @either-alone-to-xor.not(i32 %x, i32 %y, i32 %u) {
  %1 = xor i32 %y, -1
  %2 = and i32 %x, %1
  %3 = xor i32 %x, -1
  %4 = and i32 %3, %u
  %5 = or i32 %2, %4
  ret i32 %5
}

; check: @choose-bits(
; check: %1 = xor i32 %x, %y
; check: %2 = and i32 %m, %1
; check: %3 = xor i32 %y, %2
define i32 @choose-bits(i32 %m, i32 %x, i32 %y) {
  %1 = and i32 %m, %x
  %2 = xor i32 %m, -1
  %3 = and i32 %2, %y
  %4 = xor i32 %1, %3
  ret i32 %4
}
define i32 @choose-bits.not(i32 %m, i32 %x, i32 %u, i32 %y) {
  %1 = and i32 %m, %x
  %2 = xor i32 %u, -1
  %3 = and i32 %2, %y
  %4 = xor i32 %1, %3
  ret i32 %4
}
