; run: opt --passes=dse
; Each store makes the other needless, and only one may go.
; rewrites: overwritten
; check: store i32 1
; check-not: store

define void @f(ptr %p) {
  store i32 1, ptr %p
  store i32 1, ptr %p
  ret void
}
