; run: check
; verdict: refuted | unknown

define i32 @src(ptr %p) {
  %x = load i32, ptr %p
  ret i32 %x
}

define i32 @tgt(ptr %p) memory(none) {
  %x = load i32, ptr %p
  ret i32 %x
}
