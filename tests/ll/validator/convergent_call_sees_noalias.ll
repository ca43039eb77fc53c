; run: scripted
; `noalias` does not hide memory from a convergent call: other threads run with the same argument.
declare void @together() convergent nosync nounwind willreturn

define void @restricted(ptr noalias %p) {
  store i32 1, ptr %p ; refuted: erase
  call void @together()
  store i32 2, ptr %p
  ret void
}
