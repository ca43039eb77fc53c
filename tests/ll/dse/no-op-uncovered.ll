; run: opt --passes=dse
; Saving, clobbering and restoring a value leaves nothing, once the dead store in the middle is gone.
; rewrites: overwritten no-op
; check-not: store

define void @f(ptr %p) {
  %saved = load i32, ptr %p
  store i32 1, ptr %p
  store i32 %saved, ptr %p
  ret void
}
