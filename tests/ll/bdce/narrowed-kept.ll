; run: opt --passes=bdce
; rewrites: none

define i64 @carries_out(i32 %a, i32 %b) {
  %x = zext i32 %a to i64
  %y = zext i32 %b to i64
  %sum = add i64 %x, %y
  ret i64 %sum
}

; What feeds a comparison, a division or a right shift needs its high bits.
define i1 @compared(i64 %x, i64 %y) {
  %product = mul i64 %x, %y
  %less = icmp ult i64 %product, 1001
  ret i1 %less
}

define i32 @divided(i64 %x, i32 %b) {
  %y = zext i32 %b to i64
  %quotient = udiv i64 %x, %y
  %low = trunc i64 %quotient to i32
  ret i32 %low
}

define i32 @shifted(i64 %x, i64 %y) {
  %product = mul i64 %x, %y
  %shifted = lshr i64 %product, 1
  %low = trunc i64 %shifted to i32
  ret i32 %low
}

; An amount from 32 up would be poison in the narrow type.
define i32 @far_shift(i32 %a, i64 %amount) {
  %x = zext i32 %a to i64
  %shifted = shl i64 %x, %amount
  %low = trunc i64 %shifted to i32
  ret i32 %low
}

; The least i32 divided by -1 is defined only when wide.
define i32 @overflowing_division(i32 %a, i32 %b) {
  %x = sext i32 %a to i64
  %y = sext i32 %b to i64
  %quotient = sdiv i64 %x, %y
  %low = trunc i64 %quotient to i32
  ret i32 %low
}

define i64 @counter(ptr %p) {
  %old = atomicrmw add ptr %p, i64 1 monotonic
  %small = and i64 %old, 255
  ret i64 %small
}

; 16 bits are no faster than 32.
define i16 @no_gain(i32 %x, i32 %y) {
  %product = mul i32 %x, %y
  %low = trunc i32 %product to i16
  ret i16 %low
}
