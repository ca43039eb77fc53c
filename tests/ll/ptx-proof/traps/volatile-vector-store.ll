; run: against-ptx
; Each element of a vector is stored on its own, so another thread could see half of the word.
; check: a volatile access is not split

define void @f(ptr %p) {
  store atomic volatile i64 1, ptr %p monotonic, align 8
  ret void
}
