; run: check
; Not even the function itself is proved to refine it.
; verdict: unknown
; check: there is no model of an integer of more than 4096 bits

define void @src(ptr %p) {
  %x = load i5000, ptr %p
  ret void
}

define void @tgt(ptr %p) {
  %x = load i5000, ptr %p
  ret void
}
