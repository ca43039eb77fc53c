; run: scripted
; Storing an aggregate leaves undef in its padding. Doubled by a shift it is even, but added to itself it need not be.
define i8 @padding(ptr %p) {
  store { i8, i32 } zeroinitializer, ptr %p
  %gap = getelementptr i8, ptr %p, i64 1
  %unset = load i8, ptr %gap
  %even = shl i8 %unset, 1 ; dropped: %even = add i8 %unset, %unset
  ret i8 %even
}
