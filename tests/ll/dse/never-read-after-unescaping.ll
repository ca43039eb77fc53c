; run: opt --passes=dse
; The only escape of `%slot` is a dead store. Once that is gone, the call cannot read it.
; rewrites: never-read never-read
; check-not: store

declare void @unknown()

define void @f() {
  %slot = alloca i32
  %holder = alloca ptr
  store ptr %slot, ptr %holder
  store i32 1, ptr %slot
  call void @unknown()
  ret void
}
