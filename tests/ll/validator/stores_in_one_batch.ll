; run: scripted
; Wrong deletions are dropped, and the right ones in the same batch stay.
define i32 @mixed(ptr %p, ptr %q, ptr noalias %r) {
  store i32 1, ptr %p ; refuted: erase ; because: the same value is returned
  store i32 5, ptr %r ; proved: erase
  %seen = load i32, ptr %q
  store i32 2, ptr %p ; proved: erase
  store i32 3, ptr %p
  store i32 6, ptr %r ; refuted: erase ; because: memory is the same
  ret i32 %seen
}

; Each deletion is right alone, and only one may go.
define void @twins(ptr %p) {
  store i32 1, ptr %p ; refuted: erase
  store i32 1, ptr %p ; proved: erase
  ret void
}
