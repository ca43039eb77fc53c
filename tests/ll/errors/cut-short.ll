; run: opt --passes=
; The end of the input is reported where the text stops.
; error: cut-short.ll:6:19
; error: found the end of the input
define void @f(ptr %p) {
  store i32 1, ptr
