define internal i16 @first(ptr byval([2 x i16]) align 16 %pair) {
  %x = load i16, ptr %pair
  ret i16 %x
}

define i16 @k(ptr %p) {
  %x = call i16 @first(ptr byval([2 x i16]) align 16 %p)
  ret i16 %x
}
