define internal i32 @f(ptr byval(i32) dereferenceable(64) %p) {
  ret i32 2
}
@g = global [16 x i32] zeroinitializer
define i32 @k() {
  %r = call i32 @f(ptr byval(i32) @g)
  ret i32 %r
}
