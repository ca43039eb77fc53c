define internal void @f(ptr %p) memory(argmem: write) {
  store i32 1, ptr @g
  ret void
}
@g = global i32 0
define void @k() {
  call void @f(ptr @g)
  ret void
}
