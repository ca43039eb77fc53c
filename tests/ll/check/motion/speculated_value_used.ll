; run: check
; verdict: refuted | unknown | bounded
; The read is safe, but the source does not make it, so it may race and give anything.
@word = global i32 0
define i32 @src() {
  ret i32 0
}

define i32 @tgt() {
  %a = load i32, ptr @word
  %b = load i32, ptr @word
  %x = freeze i32 %a
  %y = freeze i32 %b
  %d = sub i32 %x, %y
  ret i32 %d
}
