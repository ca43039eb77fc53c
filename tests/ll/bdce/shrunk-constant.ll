; run: opt --passes=bdce
; The upper word of the constant would cost a multiplication, and only the lower two words of the product are used.
; rewrites: shrunk-constant
; check: mul i96 %x, 435

define i64 @f(i96 %x) {
  %product = mul i96 %x, 18446744073709552051
  %low = trunc i96 %product to i64
  ret i64 %low
}
