; run: check
; verdict: proved
; The callee sees a copy of the alloca.

declare void @use(ptr byval(i32))

define void @src(i32 %x) {
  %slot = alloca i32
  store i32 %x, ptr %slot
  call void @use(ptr byval(i32) %slot)
  ret void
}

define void @tgt(i32 %x) {
  %slot = alloca i32
  store i32 %x, ptr %slot
  tail call void @use(ptr byval(i32) %slot)
  ret void
}
