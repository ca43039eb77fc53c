; run: against-ptx
; ptxas deletes what follows a call that does not return.
; check: @g is `.noreturn` in the PTX only

declare void @g()

define void @f(ptr %q) {
  call void @g()
  store i32 1, ptr %q
  ret void
}
