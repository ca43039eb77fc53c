; run: opt --passes=dse -enable-dse-partial-store-merging=false
; Some byte is left in each case: the upper half, a gap, bytes 8 to 11, or one that is read first.
; rewrites: none

define void @half(ptr %p, i64 %x) {
  store i64 %x, ptr %p
  store i32 1, ptr %p
  ret void
}

define void @gap(ptr %p, i64 %x) {
  %at4 = getelementptr i8, ptr %p, i64 4
  store i64 %x, ptr %p
  store i24 1, ptr %p
  store i32 2, ptr %at4
  ret void
}

define void @past_the_end(ptr %p, i64 %x) {
  %at8 = getelementptr i8, ptr %p, i64 8
  store i32 1, ptr %at8
  store i64 %x, ptr %p
  ret void
}

define i32 @read_first(ptr %p, i64 %x) {
  %at4 = getelementptr i8, ptr %p, i64 4
  store i64 %x, ptr %p
  store i32 1, ptr %p
  %high = load i32, ptr %at4
  store i32 2, ptr %at4
  ret i32 %high
}
