; run: scripted
; A load of `i1` is undefined unless an `i1` was stored there.
define i1 @narrowed(ptr %p) {
  store i8 3, ptr %p
  %byte = load i8, ptr %p
  %low = trunc i8 %byte to i1 ; dropped: %low = load i1, ptr %p
  ret i1 %low
}
