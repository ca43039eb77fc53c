; run: opt --passes=bdce
; None of these changes the low byte.
; rewrites: needless-operation needless-operation needless-operation needless-operation needless-operation
; check: trunc i32 %x to i8

define i8 @f(i32 %x) {
  %a = or i32 %x, 65536
  %b = xor i32 %a, 256
  %c = add i32 %b, 1024
  %d = mul i32 %c, 257
  %e = urem i32 %d, 4096
  %low = trunc i32 %e to i8
  ret i8 %low
}
