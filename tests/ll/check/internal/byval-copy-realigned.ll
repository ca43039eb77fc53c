; run: check
; verdict: proved | unknown
; llc aligns the copy more, and asks no more of the argument.

define internal i16 @first(ptr byval([2 x i16]) align 4 %pair) {
  %x = load i16, ptr %pair
  ret i16 %x
}

define i16 @k(ptr %p) {
  %x = call i16 @first(ptr byval([2 x i16]) align 4 %p)
  ret i16 %x
}
