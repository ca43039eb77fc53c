; run: check
; Not even the function itself is proved to refine it.
; verdict: unknown
; check: there is no model of a value of more than 1024 scalars

define void @src(ptr %p) {
  %x = load [2000 x i8], ptr %p
  ret void
}

define void @tgt(ptr %p) {
  %x = load [2000 x i8], ptr %p
  ret void
}
