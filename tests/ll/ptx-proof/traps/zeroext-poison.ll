; run: against-ptx
; The caller freezes the result and trusts its extension, so poison excuses only the low bits.
; check: the same value is returned

define zeroext i8 @g(i8 zeroext %a, i8 zeroext %b) noinline {
  %s = add nuw i8 %a, %b
  ret i8 %s
}

define i32 @f() {
  %v = call zeroext i8 @g(i8 zeroext 200, i8 zeroext 200)
  %z = freeze i8 %v
  %w = zext i8 %z to i32
  ret i32 %w
}
