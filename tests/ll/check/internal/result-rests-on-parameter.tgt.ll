define internal range(i32 0, 10) i32 @f(i32 range(i32 0, 10) %x) {
  ret i32 %x
}
define ptx_kernel void @k(i32 noundef %x, ptr %p) {
  store i32 1, ptr %p
  ret void
}
