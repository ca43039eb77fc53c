define internal i32 @f(ptr %p, i32 %x) {
  store i32 %x, ptr %p
  ret i32 poison
}

define void @k(ptr %p, i32 %y) {
  %r = call i32 @f(ptr %p, i32 %y)
  store i32 %r, ptr %p
  ret void
}
