; run: opt --passes=
; LLVM closes a comment after an odd number of stars, not counting the one that opens it.
; check: store i32 1
; check-not: store i32 2
; check: store i32 3
define void @f(ptr %p) {
  /**/ /*** note ***/
  store i32 1, ptr %p
  /*/ store i32 2, ptr %p */
  store i32 3, ptr %p
  ret void
}
