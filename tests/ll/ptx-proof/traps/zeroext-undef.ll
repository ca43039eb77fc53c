; run: against-ptx
; The caller freezes the result and trusts its extension, so `undef` excuses only the low bits.
; check: the same value is returned

define zeroext i8 @g() noinline {
  ret i8 undef
}

define i32 @f() {
  %v = call zeroext i8 @g()
  %w = zext i8 %v to i32
  ret i32 %w
}
