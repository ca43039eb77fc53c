; run: opt --passes=bdce
; The upper word of the constant would cost a multiplication, and only the lower word of the product is used.
; rewrites: shrunk-constant
; check: mul i64 %x, 435

define i32 @f(i64 %x) {
  %product = mul i64 %x, 1099511628211
  %low = trunc i64 %product to i32
  ret i32 %low
}
