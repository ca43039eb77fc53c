; run: opt --passes=simplify --remarks
; twins: .not
; Each rule of arithmetic.rules fires in the function of its name, and the twin after it is left alone.

; check: @add-zero(
; check: ret i32 %x
define i32 @add-zero(i32 %x) {
  %1 = add i32 %x, 0
  ret i32 %1
}
define i32 @add-zero.not(i32 %x) {
  %1 = add i32 %x, 1
  ret i32 %1
}

; check: @sub-self(
; check: ret i32 0
define i32 @sub-self(i32 %x) {
  %1 = sub i32 %x, %x
  ret i32 %1
}
define i32 @sub-self.not(i32 %x, i32 %u) {
  %1 = sub i32 %x, %u
  ret i32 %1
}

; check: @sub-constant-to-add(
; check: ret i32 %x
define i32 @sub-constant-to-add(i32 %x) {
  %1 = sub i32 %x, 0
  ret i32 %1
}
define i32 @sub-constant-to-add.not(i32 %x) {
  %1 = sub i32 %x, 1
  ret i32 %1
}

; check: @add-add-constants(
; check: %1 = add i32 %x, 22
define i32 @add-add-constants(i32 %x) {
  %1 = add i32 %x, 12
  %2 = add i32 %1, 10
  ret i32 %2
}
define i32 @add-add-constants.not(i32 %x) {
  %1 = xor i32 %x, 12
  %2 = add i32 %1, 10
  ret i32 %2
}

; check: @add-or-constants(
; check: %1 = add i32 %x, 255
define i32 @add-or-constants(i32 range(i32 0, 2) %x) {
  %1 = or i32 %x, 240
  %2 = add i32 %1, 15
  ret i32 %2
}
define i32 @add-or-constants.not(i32 %x) {
  %1 = or i32 %x, 240
  %2 = add i32 %1, 15
  ret i32 %2
}

; check: @add-to-difference(
; check: %1 = sub i32 22, %x
define i32 @add-to-difference(i32 %x) {
  %1 = sub i32 12, %x
  %2 = add i32 %1, 10
  ret i32 %2
}
define i32 @add-to-difference.not(i32 %x) {
  %1 = xor i32 12, %x
  %2 = add i32 %1, 10
  ret i32 %2
}

; check: @sub-sum-from-constant(
; check: %1 = sub i32 2, %x
define i32 @sub-sum-from-constant(i32 %x) {
  %1 = add i32 %x, 10
  %2 = sub i32 12, %1
  ret i32 %2
}
define i32 @sub-sum-from-constant.not(i32 %x) {
  %1 = xor i32 %x, 10
  %2 = sub i32 12, %1
  ret i32 %2
}

; check: @sub-sub-constants(
; check: %1 = add i32 %x, 2
define i32 @sub-sub-constants(i32 %x) {
  %1 = sub i32 10, %x
  %2 = sub i32 12, %1
  ret i32 %2
}
define i32 @sub-sub-constants.not(i32 %x) {
  %1 = xor i32 10, %x
  %2 = sub i32 12, %1
  ret i32 %2
}

; check: @add-two-offsets(
; check: %1 = add i32 %x, %y
; check: %2 = add i32 %1, 22
define i32 @add-two-offsets(i32 %x, i32 %y) {
  %1 = add i32 %x, 12
  %2 = add i32 %y, 10
  %3 = add i32 %1, %2
  ret i32 %3
}
define i32 @add-two-offsets.not(i32 %x, i32 %y) {
  %1 = add i32 %x, 12
  %2 = xor i32 %y, 10
  %3 = add i32 %1, %2
  ret i32 %3
}

; check: @add-buried-offset(
; check: %1 = add i32 %x, %y
; check: %2 = add i32 %1, 22
define i32 @add-buried-offset(i32 %x, i32 %y) {
  %1 = add i32 %x, 12
  %2 = add i32 %1, %y
  %3 = add i32 %2, 10
  ret i32 %3
}
define i32 @add-buried-offset.not(i32 %x, i32 %y) {
  %1 = xor i32 %x, 12
  %2 = add i32 %1, %y
  %3 = add i32 %2, 10
  ret i32 %3
}

; check: @add-to-not(
; check: %1 = sub i32 11, %x
define i32 @add-to-not(i32 %x) {
  %1 = xor i32 %x, -1
  %2 = add i32 %1, 12
  ret i32 %2
}
define i32 @add-to-not.not(i32 %x) {
  %1 = xor i32 %x, -2
  %2 = add i32 %1, 12
  ret i32 %2
}

; check: @not-of-sum(
; check: %1 = sub i32 -13, %x
define i32 @not-of-sum(i32 %x) {
  %1 = add i32 %x, 12
  %2 = xor i32 %1, -1
  ret i32 %2
}
define i32 @not-of-sum.not(i32 %x) {
  %1 = add i32 %x, 12
  %2 = xor i32 %1, -2
  ret i32 %2
}

; check: @add-undoes-sub(
; check: ret i32 %x
define i32 @add-undoes-sub(i32 %x, i32 %y) {
  %1 = sub i32 %x, %y
  %2 = add i32 %1, %y
  ret i32 %2
}
define i32 @add-undoes-sub.not(i32 %x, i32 %y, i32 %u) {
  %1 = sub i32 %x, %y
  %2 = add i32 %1, %u
  ret i32 %2
}

; check: @sub-undoes-add(
; check: ret i32 %x
define i32 @sub-undoes-add(i32 %x, i32 %y) {
  %1 = add i32 %x, %y
  %2 = sub i32 %1, %y
  ret i32 %2
}
define i32 @sub-undoes-add.not(i32 %x, i32 %y, i32 %u) {
  %1 = add i32 %x, %y
  %2 = sub i32 %1, %u
  ret i32 %2
}

; check: @sub-own-sum(
; check: %1 = sub i32 0, %y
define i32 @sub-own-sum(i32 %x, i32 %y) {
  %1 = add i32 %x, %y
  %2 = sub i32 %x, %1
  ret i32 %2
}
define i32 @sub-own-sum.not(i32 %x, i32 %u, i32 %y) {
  %1 = add i32 %u, %y
  %2 = sub i32 %x, %1
  ret i32 %2
}

; check: @sub-own-difference(
; check: ret i32 %y
define i32 @sub-own-difference(i32 %x, i32 %y) {
  %1 = sub i32 %x, %y
  %2 = sub i32 %x, %1
  ret i32 %2
}
define i32 @sub-own-difference.not(i32 %x, i32 %u, i32 %y) {
  %1 = sub i32 %u, %y
  %2 = sub i32 %x, %1
  ret i32 %2
}

; check: @sub-common-term(
; check: %1 = sub i32 %y, %z
define i32 @sub-common-term(i32 %x, i32 %y, i32 %z) {
  %1 = add i32 %x, %y
  %2 = add i32 %x, %z
  %3 = sub i32 %1, %2
  ret i32 %3
}
define i32 @sub-common-term.not(i32 %x, i32 %y, i32 %u, i32 %z) {
  %1 = add i32 %x, %y
  %2 = add i32 %u, %z
  %3 = sub i32 %1, %2
  ret i32 %3
}

; check: @add-neg(
; check: %1 = sub i32 %x, %y
define i32 @add-neg(i32 %x, i32 %y) {
  %1 = sub i32 0, %y
  %2 = add i32 %x, %1
  ret i32 %2
}
define i32 @add-neg.not(i32 %x, i32 %y) {
  %1 = sub i32 1, %y
  %2 = add i32 %x, %1
  ret i32 %2
}

; check: @sub-neg(
; check: %1 = add i32 %x, %y
define i32 @sub-neg(i32 %x, i32 %y) {
  %1 = sub i32 0, %y
  %2 = sub i32 %x, %1
  ret i32 %2
}
define i32 @sub-neg.not(i32 %x, i32 %y) {
  %1 = sub i32 1, %y
  %2 = sub i32 %x, %1
  ret i32 %2
}

; check: @neg-sub(
; check: %1 = sub i32 %y, %x
define i32 @neg-sub(i32 %x, i32 %y) {
  %1 = sub i32 %x, %y
  %2 = sub i32 0, %1
  ret i32 %2
}
define i32 @neg-sub.not(i32 %x, i32 %y) {
  %1 = sub i32 %x, %y
  %2 = sub i32 1, %1
  ret i32 %2
}

; check: @sub-and-from-or(
; check: %1 = xor i32 %x, %y
define i32 @sub-and-from-or(i32 %x, i32 %y) {
  %1 = or i32 %x, %y
  %2 = and i32 %x, %y
  %3 = sub i32 %1, %2
  ret i32 %3
}
define i32 @sub-and-from-or.not(i32 %x, i32 %y, i32 %u) {
  %1 = or i32 %x, %y
  %2 = and i32 %x, %u
  %3 = sub i32 %1, %2
  ret i32 %3
}

; check: @sub-own-bits(
; check: %1 = and i32 %x, -13
define i32 @sub-own-bits(i32 %x) {
  %1 = and i32 %x, 12
  %2 = sub i32 %x, %1
  ret i32 %2
}
define i32 @sub-own-bits.not(i32 %x, i32 %u) {
  %1 = and i32 %u, 12
  %2 = sub i32 %x, %1
  ret i32 %2
}

; check: @mul-by-power-to-shl(
; check: %1 = and i32 %x, -32
define i32 @mul-by-power-to-shl(i32 %x) {
  %1 = lshr i32 %x, 5
  %2 = mul i32 %1, 32
  ret i32 %2
}
define i32 @mul-by-power-to-shl.not(i32 %x) {
  %1 = lshr i32 %x, 5
  %2 = mul i32 %1, 33
  ret i32 %2
}

; check: @mul-minus-one(
; check: %1 = sub i32 0, %x
define i32 @mul-minus-one(i32 %x) {
  %1 = mul i32 %x, -1
  ret i32 %1
}
define i32 @mul-minus-one.not(i32 %x) {
  %1 = mul i32 %x, -2
  ret i32 %1
}

; check: @mul-mul-constants(
; check: %1 = mul i32 %x, 120
define i32 @mul-mul-constants(i32 %x) {
  %1 = mul i32 %x, 12
  %2 = mul i32 %1, 10
  ret i32 %2
}
define i32 @mul-mul-constants.not(i32 %x) {
  %1 = xor i32 %x, 12
  %2 = mul i32 %1, 10
  ret i32 %2
}

; check: @shl-of-mul(
; check: %1 = mul i32 %x, 96
define i32 @shl-of-mul(i32 %x) {
  %1 = mul i32 %x, 12
  %2 = shl i32 %1, 3
  ret i32 %2
}
define i32 @shl-of-mul.not(i32 %x) {
  %1 = xor i32 %x, 12
  %2 = shl i32 %1, 3
  ret i32 %2
}

; check: @mul-negs(
; check: %1 = mul i32 %x, %y
define i32 @mul-negs(i32 %x, i32 %y) {
  %1 = sub i32 0, %x
  %2 = sub i32 0, %y
  %3 = mul i32 %1, %2
  ret i32 %3
}
define i32 @mul-negs.not(i32 %x, i32 %y) {
  %1 = sub i32 0, %x
  %2 = sub i32 1, %y
  %3 = mul i32 %1, %2
  ret i32 %3
}

; check: @mul-neg-by-constant(
; check: %1 = mul i32 %x, -12
define i32 @mul-neg-by-constant(i32 %x) {
  %1 = sub i32 0, %x
  %2 = mul i32 %1, 12
  ret i32 %2
}
define i32 @mul-neg-by-constant.not(i32 %x) {
  %1 = sub i32 1, %x
  %2 = mul i32 %1, 12
  ret i32 %2
}

; check: @factor-mul-from-add(
; check: %1 = add i32 %y, %z
; check: %2 = mul i32 %x, %1
define i32 @factor-mul-from-add(i32 %x, i32 %y, i32 %z) {
  %1 = mul i32 %x, %y
  %2 = mul i32 %x, %z
  %3 = add i32 %1, %2
  ret i32 %3
}
define i32 @factor-mul-from-add.not(i32 %x, i32 %y, i32 %u, i32 %z) {
  %1 = mul i32 %x, %y
  %2 = mul i32 %u, %z
  %3 = add i32 %1, %2
  ret i32 %3
}

; check: @factor-mul-from-sub(
; check: %1 = sub i32 %y, %z
; check: %2 = mul i32 %x, %1
define i32 @factor-mul-from-sub(i32 %x, i32 %y, i32 %z) {
  %1 = mul i32 %x, %y
  %2 = mul i32 %x, %z
  %3 = sub i32 %1, %2
  ret i32 %3
}
define i32 @factor-mul-from-sub.not(i32 %x, i32 %y, i32 %u, i32 %z) {
  %1 = mul i32 %x, %y
  %2 = mul i32 %u, %z
  %3 = sub i32 %1, %2
  ret i32 %3
}

; check: @add-once-more(
; check: %1 = mul i32 %x, 13
define i32 @add-once-more(i32 %x) {
  %1 = mul i32 %x, 12
  %2 = add i32 %1, %x
  ret i32 %2
}
define i32 @add-once-more.not(i32 %x, i32 %u) {
  %1 = mul i32 %x, 12
  %2 = add i32 %1, %u
  ret i32 %2
}

; check: @scale-offset(
; check: %1 = mul i32 %x, 10
; check: %2 = add i32 %1, 129
define i32 @scale-offset(i32 %x) {
  %1 = add i32 %x, 12
  %2 = mul i32 %1, 10
  %3 = add i32 %2, 9
  ret i32 %3
}
define i32 @scale-offset.not(i32 %x) {
  %1 = xor i32 %x, 12
  %2 = mul i32 %1, 10
  %3 = add i32 %2, 9
  ret i32 %3
}

; check: @or-own-shift-to-mul(
; check: %1 = mul i32 %x, 17
define i32 @or-own-shift-to-mul(i32 range(i32 0, 16) %x) {
  %1 = shl i32 %x, 4
  %2 = or i32 %x, %1
  ret i32 %2
}
define i32 @or-own-shift-to-mul.not(i32 range(i32 0, 32) %x) {
  %1 = shl i32 %x, 4
  %2 = or i32 %x, %1
  ret i32 %2
}

; check: @udiv-by-power-to-lshr(
; check: %1 = lshr i32 %x, 5
define i32 @udiv-by-power-to-lshr(i32 %x) {
  %1 = udiv i32 %x, 8
  %2 = lshr i32 %1, 2
  ret i32 %2
}
define i32 @udiv-by-power-to-lshr.not(i32 %x) {
  %1 = udiv i32 %x, 9
  %2 = lshr i32 %1, 2
  ret i32 %2
}

; check: @urem-by-power-to-mask(
; check: %1 = and i32 %x, 5
define i32 @urem-by-power-to-mask(i32 %x) {
  %1 = urem i32 %x, 8
  %2 = and i32 %1, 13
  ret i32 %2
}
define i32 @urem-by-power-to-mask.not(i32 %x) {
  %1 = urem i32 %x, 9
  %2 = and i32 %1, 13
  ret i32 %2
}

; check: @sdiv-one(
; check: ret i32 %x
define i32 @sdiv-one(i32 %x) {
  %1 = sdiv i32 %x, 1
  ret i32 %1
}
define i32 @sdiv-one.not(i32 %x) {
  %1 = sdiv i32 %x, 2
  ret i32 %1
}

; check: @sdiv-minus-one(
; check: %1 = sub i32 0, %x
define i32 @sdiv-minus-one(i32 %x) {
  %1 = sdiv i32 %x, -1
  ret i32 %1
}
define i32 @sdiv-minus-one.not(i32 %x) {
  %1 = sdiv i32 %x, 0
  ret i32 %1
}

; check: @sdiv-by-power-to-lshr(
; check: %1 = lshr i32 %x, 3
define i32 @sdiv-by-power-to-lshr(i32 range(i32 0, 256) %x) {
  %1 = sdiv i32 %x, 8
  ret i32 %1
}
define i32 @sdiv-by-power-to-lshr.not(i32 %x) {
  %1 = sdiv i32 %x, 8
  ret i32 %1
}

; check: @srem-by-power-to-mask(
; check: %1 = and i32 %x, 15
define i32 @srem-by-power-to-mask(i32 range(i32 256, 512) %x) {
  %1 = srem i32 %x, 16
  ret i32 %1
}
define i32 @srem-by-power-to-mask.not(i32 %x) {
  %1 = srem i32 %x, 16
  ret i32 %1
}

; check: @udiv-of-smaller(
; check: ret i32 0
define i32 @udiv-of-smaller(i32 range(i32 0, 16) %x, i32 range(i32 -16, 0) %y) {
  %1 = udiv i32 %x, %y
  ret i32 %1
}
define i32 @udiv-of-smaller.not(i32 %x, i32 range(i32 -16, 0) %y) {
  %1 = udiv i32 %x, %y
  ret i32 %1
}

; check: @urem-of-smaller(
; check: ret i32 %x
define i32 @urem-of-smaller(i32 range(i32 0, 16) %x, i32 range(i32 256, 512) %y) {
  %1 = urem i32 %x, %y
  ret i32 %1
}
define i32 @urem-of-smaller.not(i32 %x, i32 range(i32 256, 512) %y) {
  %1 = urem i32 %x, %y
  ret i32 %1
}

; check: @srem-is-zero(
; check: %1 = and i32 %x, 7
; check: %2 = icmp eq i32 %1, 0
define i1 @srem-is-zero(i32 %x) {
  %1 = srem i32 %x, 8
  %2 = icmp eq i32 %1, 0
  ret i1 %2
}
define i1 @srem-is-zero.not(i32 %x) {
  %1 = srem i32 %x, 8
  %2 = icmp eq i32 %1, 1
  ret i1 %2
}

; check: @srem-is-not-zero(
; check: %1 = and i32 %x, 7
; check: %2 = icmp ne i32 %1, 0
define i1 @srem-is-not-zero(i32 %x) {
  %1 = srem i32 %x, 8
  %2 = icmp ne i32 %1, 0
  ret i1 %2
}
define i1 @srem-is-not-zero.not(i32 %x) {
  %1 = srem i32 %x, 8
  %2 = icmp ne i32 %1, 1
  ret i1 %2
}
