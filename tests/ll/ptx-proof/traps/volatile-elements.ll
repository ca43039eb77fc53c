; run: against-ptx
; A volatile vector may be too wide to be stored at once, but each element is stored whole.
; check: a volatile access is not split

define void @f(ptr %p) {
  store volatile <2 x i64> <i64 1, i64 0>, ptr %p, align 16
  ret void
}
