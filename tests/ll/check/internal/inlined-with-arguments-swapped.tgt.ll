declare i32 @other(i32)

define i32 @k(i32 %x, i32 %y) {
  %d = sub i32 %y, %x
  %r = call noundef i32 @other(i32 %d)
  ret i32 %r
}
