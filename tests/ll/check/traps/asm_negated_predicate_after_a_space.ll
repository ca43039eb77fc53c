; run: check
; `min` is the predicate and the statement is a barrier. Another thread reads *p there and sees 1 only in the source.
; verdict: refuted | unknown
target triple = "nvptx64-nvidia-cuda"

define void @src(ptr %p) {
  store i32 1, ptr %p
  call void asm "{ .reg .pred min; setp.eq.u32 min, 0, 1; @! min bar.sync 0; }", ""()
  store i32 2, ptr %p
  ret void
}

define void @tgt(ptr %p) {
  call void asm "{ .reg .pred min; setp.eq.u32 min, 0, 1; @! min bar.sync 0; }", ""()
  store i32 2, ptr %p
  ret void
}
