; run: opt --passes= --emit=ptx
; A product that is only ever added is folded into each sum.
; check-not: mul.lo
; check: mad.lo.s32
; check: mad.lo.s32
; check-not: mul.lo
define i32 @f(i32 %x, i32 %y, i32 %z) {
  %product = mul i32 %x, %y
  %first = add i32 %product, %z
  %second = add i32 %product, %x
  %both = xor i32 %first, %second
  ret i32 %both
}
