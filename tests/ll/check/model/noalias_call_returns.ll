; run: check
; verdict: proved
; The call returns, so nothing sees the first store.
declare void @g() willreturn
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
