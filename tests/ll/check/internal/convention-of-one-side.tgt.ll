define internal fastcc i32 @f(ptr %p, i32 %x) {
  store i32 %x, ptr %p
  ret i32 %x
}

define void @k(ptr %p, i32 %y) {
  %r = call i32 @f(ptr %p, i32 7)
  ret void
}
