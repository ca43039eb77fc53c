; run: scripted
; Poison may become any value, but storing %p breaks the function's own `captures(none)`.
define void @stored(ptr captures(none) %p, ptr %out) {
  store ptr poison, ptr %out ; dropped: store ptr %p, ptr %out
  ret void
}
