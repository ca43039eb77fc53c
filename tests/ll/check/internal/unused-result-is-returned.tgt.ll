define internal i32 @f(i32 %x) {
  ret i32 poison
}
define void @k(i32 %x) {
  %r = call i32 @f(i32 returned %x)
  ret void
}
