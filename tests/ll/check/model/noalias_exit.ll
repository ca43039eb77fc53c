; run: check
; verdict: unknown | refuted
; If @maybe_exit ends the thread, the host sees *p = 1 after the source and the old value after the target.
declare void @maybe_exit(i32) nounwind
define ptx_kernel void @src(ptr noalias %p, i32 %c) {
  store i32 1, ptr %p
  call void @maybe_exit(i32 %c)
  store i32 2, ptr %p
  ret void
}
define ptx_kernel void @tgt(ptr noalias %p, i32 %c) {
  call void @maybe_exit(i32 %c)
  store i32 2, ptr %p
  ret void
}
