; run: check
; verdict: unknown | proved
; A callee that reads nothing writes the same bytes each time.
declare void @reset(ptr) nounwind memory(write)
define void @src(ptr %p) {
  call void @reset(ptr %p)
  call void @reset(ptr %p)
  ret void
}
define void @tgt(ptr %p) {
  call void @reset(ptr %p)
  ret void
}
