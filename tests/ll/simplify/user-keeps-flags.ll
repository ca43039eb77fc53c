; run: opt --passes=simplify
; The difference has another form too, but all the gain is in its operand, so it is not rebuilt.
; rewrites: mul-mul-constants
; check: %scaled = mul i32 %x, 15
; check: %r = sub nsw i32 %scaled, 1

define i32 @f(i32 %x) {
  %three = mul i32 %x, 3
  %scaled = mul i32 %three, 5
  %r = sub nsw i32 %scaled, 1
  ret i32 %r
}
