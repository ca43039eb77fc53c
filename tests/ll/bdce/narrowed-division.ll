; run: opt --passes=bdce
; A 64-bit division is a subroutine on a GPU.
; rewrites: narrowed-division narrowed-division narrowed-division unused unused unused unused unused

; check: udiv i32 %a, %b
define i64 @unsigned(i32 %a, i32 %b) {
  %x = zext i32 %a to i64
  %y = zext i32 %b to i64
  %quotient = sdiv i64 %x, %y
  ret i64 %quotient
}

; check: srem i32
define i64 @signed(i16 %a, i32 %b) {
  %x = sext i16 %a to i64
  %y = sext i32 %b to i64
  %remainder = srem i64 %x, %y
  ret i64 %remainder
}

; check: urem i32
define i64 @assumed(i64 %x, i32 %b) {
  %small = icmp ult i64 %x, 1000000
  call void @llvm.assume(i1 %small)
  %y = zext i32 %b to i64
  %remainder = urem i64 %x, %y
  ret i64 %remainder
}
