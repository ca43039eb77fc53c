; run: opt --passes=dse
; The call may read the first store, which therefore stays. It cannot change it, so the second goes.
; rewrites: no-op
; check: call i32 @look()
; check-not: store

declare i32 @look() memory(read) nosync nounwind willreturn

define i32 @f(ptr %p) {
  store i32 1, ptr %p
  %seen = call i32 @look()
  store i32 1, ptr %p
  ret i32 %seen
}
