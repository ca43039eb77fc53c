; run: check
; verdict: refuted | unknown
; The caller promises that the bytes are reached only through its parameter.

define internal void @f(ptr %p) {
  store i32 1, ptr %p
  ret void
}
@g = global i32 0
define internal void @m(ptr noalias %p) {
  store i32 5, ptr %p
  call void @f(ptr %p)
  ret void
}
define void @k() {
  call void @m(ptr @g)
  ret void
}
