; run: check
; verdict: proved
; A call that may end the thread still cannot write through `noalias`.
declare void @g()
define i32 @src(ptr noalias %p) {
  store i32 1, ptr %p
  call void @g()
  %v = load i32, ptr %p
  ret i32 %v
}
define i32 @tgt(ptr noalias %p) {
  store i32 1, ptr %p
  call void @g()
  ret i32 1
}
