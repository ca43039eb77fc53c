; run: check
; Not even the function itself is proved to refine it.
; verdict: unknown
; check: there is no model of va_arg

define void @src(ptr %p) {
  %x = va_arg ptr %p, i32
  ret void
}

define void @tgt(ptr %p) {
  %x = va_arg ptr %p, i32
  ret void
}
