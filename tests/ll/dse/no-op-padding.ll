; run: opt --passes=dse
; Storing back a value also makes its padding `undef`, where there may be poison. Only the pair has none.
; rewrites: no-op
; check: store { i8, i32 }
; check: store i1
; check-not: store

define void @between_fields(ptr %p) {
  %x = load { i8, i32 }, ptr %p
  store { i8, i32 } %x, ptr %p
  ret void
}

define void @rest_of_the_byte(ptr %p) {
  %x = load i1, ptr %p
  store i1 %x, ptr %p
  ret void
}

define void @pair(ptr %p) {
  %x = load { i32, float }, ptr %p
  store { i32, float } %x, ptr %p
  ret void
}
