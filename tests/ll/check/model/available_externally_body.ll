; run: check
; verdict: unknown | refuted
; The definition that runs is another module's.
define available_externally void @g() {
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
