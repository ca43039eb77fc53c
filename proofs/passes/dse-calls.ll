; passes: dse
; rewrites: unread-call overwritten no-op

declare void @fill(ptr captures(none)) nounwind willreturn memory(argmem: write)
declare void @take(ptr)

define void @unread() {
  %slot = alloca i32
  call void @fill(ptr %slot)
  ret void
}

; `%p` was made before the slot escaped.
; check-not: store i32 1
define i32 @escapes_later(ptr %pp) {
  %slot = alloca i32
  %p = load ptr, ptr %pp
  store i32 1, ptr %slot
  %v = load i32, ptr %p
  store i32 2, ptr %slot
  call void @take(ptr %slot)
  ret i32 %v
}

; check: @escapes_first
; check: store i32 1
define i32 @escapes_first(ptr %pp) {
  %slot = alloca i32
  call void @take(ptr %slot)
  %p = load ptr, ptr %pp
  store i32 1, ptr %slot
  %v = load i32, ptr %p
  store i32 2, ptr %slot
  call void @take(ptr %slot)
  ret i32 %v
}

define void @stored_back(ptr %p, ptr %q) {
  %v = load i32, ptr %p
  store i32 %v, ptr %q
  store i32 %v, ptr %p
  ret void
}
