; run: opt --passes=
; error: LLVM does not close a comment at `**/`
; To LLVM this function stores nothing.
define void @f(ptr %p) {
  /** note **/
  store i32 1, ptr %p
  /* other */
  ret void
}
