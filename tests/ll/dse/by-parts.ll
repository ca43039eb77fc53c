; run: opt --passes=dse
; Three stores cover the first together. The load sees only bytes that are already overwritten.
; rewrites: overwritten-by-parts
; check-not: store i64

define i32 @f(ptr %p, i64 %x) {
  %at4 = getelementptr i8, ptr %p, i64 4
  %at6 = getelementptr i8, ptr %p, i64 6
  store i64 %x, ptr %p
  store i32 1, ptr %p
  %low = load i32, ptr %p
  store i32 2, ptr %at6, align 2
  store i16 3, ptr %at4
  ret i32 %low
}
