; run: check
; verdict: refuted | unknown | bounded
; `initializes` promises that the first access to these bytes through %p is a write.
define void @src(ptr initializes((0, 4)) dereferenceable(4) align 4 %p) {
  store i32 0, ptr %p
  ret void
}

define void @tgt(ptr initializes((0, 4)) dereferenceable(4) align 4 %p) {
  %old = load i32, ptr %p
  store i32 0, ptr %p
  ret void
}
