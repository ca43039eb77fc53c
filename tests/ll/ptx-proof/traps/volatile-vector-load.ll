; run: against-ptx
; Before sm_70 an atomic load is `.volatile`, but the elements of a vector are loaded one by one.
; check: a volatile access is not split

define void @f(ptr %p) {
  %x = load atomic i64, ptr %p monotonic, align 8
  ret void
}
