; run: check
; verdict: refuted | unknown
; The callee reads the alloca itself.

declare void @use(ptr captures(none))

define void @src(i32 %x) {
  %slot = alloca i32
  store i32 %x, ptr %slot
  call void @use(ptr captures(none) %slot)
  ret void
}

define void @tgt(i32 %x) {
  %slot = alloca i32
  store i32 %x, ptr %slot
  tail call void @use(ptr captures(none) %slot)
  ret void
}
