; run: scripted
; Poison may become any value, but storing %p breaks the function's own `captures(none)`.
define void @stored(ptr captures(none) %p, ptr %out) {
  store ptr poison, ptr %out ; dropped: store ptr %p, ptr %out
  ret void
}

define void @exchanged(ptr captures(none) %p, ptr %out) {
  %old = atomicrmw xchg ptr %out, ptr poison monotonic ; dropped: %old = atomicrmw xchg ptr %out, ptr %p monotonic
  ret void
}

define void @passed(ptr captures(none) %p) {
  %kept = call ptr @keep(ptr poison) ; dropped: %kept = call ptr @keep(ptr %p)
  ret void
}

define i64 @made_a_number(ptr captures(none) %p) {
  %address = ptrtoint ptr poison to i64 ; dropped: %address = ptrtoint ptr %p to i64
  ret i64 %address
}

declare ptr @keep(ptr)
