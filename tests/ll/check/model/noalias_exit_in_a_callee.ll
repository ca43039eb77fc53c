; run: check
; verdict: unknown | refuted
; The call that may end the thread is inside a body, and touches no memory.
declare void @h() nosync memory(none)
define void @g() {
  call void @h()
  ret void
}
define void @src(ptr noalias %p) {
  store i32 1, ptr %p
  call void @g()
  store i32 2, ptr %p
  ret void
}
define void @tgt(ptr noalias %p) {
  call void @g()
  store i32 2, ptr %p
  ret void
}
