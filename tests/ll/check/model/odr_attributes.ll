; run: check
; verdict: proved
; Its attributes hold of every copy.
define weak_odr void @g() nosync willreturn memory(none) {
  ret void
}
define void @src(ptr %p) {
  store i32 1, ptr %p
  call void @g()
  store i32 2, ptr %p
  ret void
}
define void @tgt(ptr %p) {
  call void @g()
  store i32 2, ptr %p
  ret void
}
