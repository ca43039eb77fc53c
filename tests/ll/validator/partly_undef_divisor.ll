; run: scripted
; An odd divisor is never zero, so dividing by it is defined even if its other bits are undef. `noundef` on it is not.
define i32 @odd_divisor(i32 %x) {
  %odd = or i32 undef, 1
  %quotient = udiv i32 %x, %odd
  ret i32 %quotient ; dropped: insert %count = call i32 @llvm.ctpop.i32(i32 noundef %odd)
}

declare i32 @llvm.ctpop.i32(i32)
