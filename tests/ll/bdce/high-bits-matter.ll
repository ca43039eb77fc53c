; run: opt --passes=bdce
; Comparisons, divisions, right shifts and carries bring in bits that the result does not show.
; rewrites: none

define i1 @compare(i32 %x) {
  %a = or i32 %x, 65536
  %c = icmp ult i32 %a, 100
  ret i1 %c
}

define i8 @divide(i32 %x) {
  %a = or i32 %x, 65536
  %q = udiv i32 %a, 3
  %low = trunc i32 %q to i8
  ret i8 %low
}

define i8 @shift(i32 %x, i32 %n) {
  %a = or i32 %x, 65536
  %s = lshr i32 %a, %n
  %low = trunc i32 %s to i8
  ret i8 %low
}

define i32 @carry(i32 %x, i32 %y) {
  %a = or i32 %x, 1
  %sum = add i32 %a, %y
  %high = lshr i32 %sum, 8
  ret i32 %high
}

define i8 @amount(i32 %x, i32 %n) {
  %bounded = and i32 %n, 31
  %s = shl i32 %x, %bounded
  %low = trunc i32 %s to i8
  ret i8 %low
}
