; run: opt --passes=dse
; The store that goes was what initialized the bytes, so the attribute goes with it.
; rewrites: no-op overwritten

; check: @stored_back(ptr %p)
define void @stored_back(ptr initializes((0, 4)) %p) {
  %old = load i32, ptr %p
  store i32 %old, ptr %p
  store volatile i32 6, ptr %p
  ret void
}

; check: @overwritten(ptr initializes((0, 4)) %p)
define void @overwritten(ptr initializes((0, 4)) %p) {
  store i32 1, ptr %p
  store i32 2, ptr %p
  ret void
}
