; run: against-ptx
; A volatile word is stored whole.
; check: a volatile access is not split

define void @f(ptr %p, i32 %x) {
  store volatile i32 %x, ptr %p
  ret void
}
