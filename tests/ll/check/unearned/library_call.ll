; run: check
; verdict: unknown | proved
; A compiler may know what `strlen` does, whatever its declaration says.
declare i64 @strlen(ptr)
define void @src(ptr %p) {
  %n = call i64 @strlen(ptr %p)
  ret void
}
define void @tgt(ptr %p) {
  ret void
}
