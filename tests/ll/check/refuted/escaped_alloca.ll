; run: check
; verdict: refuted
; The second call can read the slot that the first one kept.
; check: at @later on line
; check: %slot[0]
declare void @keep(ptr)
declare void @later()
define void @src(i32 %x) {
  %slot = alloca i32
  store i32 0, ptr %slot
  call void @keep(ptr %slot)
  store i32 %x, ptr %slot
  call void @later()
  ret void
}
define void @tgt(i32 %x) {
  %slot = alloca i32
  store i32 0, ptr %slot
  call void @keep(ptr %slot)
  call void @later()
  ret void
}
