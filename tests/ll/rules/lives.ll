; A lifetime marker says that its object is dead on entry, even if it never runs.

declare void @llvm.lifetime.start.p0(ptr)
declare void @use(ptr)

; case: unreached_marker is unproved by replace
; case: unreached_marker is unproved by copy
define void @unreached_marker() {
entry:
  %a = alloca i32
  store i32 1, ptr %a
  call void @use(ptr %a)
  ret void
}

define void @unreached_marker.tgt() {
entry:
  %a = alloca i32
  store i32 1, ptr %a
  call void @use(ptr %a)
  ret void
never:
  call void @llvm.lifetime.start.p0(ptr %a)
  ret void
}

; case: captured is unproved by replace
define void @captured(ptr captures(none) %p) {
entry:
  ret void
}

define void @captured.tgt(ptr captures(none) %p) {
entry:
  %i = ptrtoint ptr %p to i64
  ret void
}
