; run: check
; verdict: refuted | unknown
; The store is no longer through the argument.

define internal void @f(ptr %p) memory(argmem: write) {
  store i32 1, ptr %p
  ret void
}
@g = global i32 0
define void @k() {
  call void @f(ptr @g)
  ret void
}
