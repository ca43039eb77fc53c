; run: check
; verdict: unknown | proved
; An `sret` parameter is dereferenceable.

define void @src(ptr sret(i32) align 4 %p) {
  ret void
}
define void @tgt(ptr sret(i32) align 4 %p) {
  %v = load i32, ptr %p
  ret void
}
