; run: opt --passes=dse
; `a[i + 1]` is `(a + 1)[i]` and is not `a[i]`. The first field of one element is not the second of any.
; rewrites: overwritten overwritten
; check-not: store i32 1

define i32 @neighbours(ptr %a, i32 %i) {
  %next = add nsw i32 %i, 1
  %wide = sext i32 %next to i64
  %p = getelementptr i32, ptr %a, i64 %wide
  store i32 1, ptr %p
  %this = getelementptr i32, ptr %a, i32 %i
  %x = load i32, ptr %this
  %q = getelementptr i8, ptr %this, i64 4
  store i32 2, ptr %q
  ret i32 %x
}

define i32 @fields(ptr %a, i64 %i, i64 %j) {
  %p = getelementptr { i32, i32 }, ptr %a, i64 %i, i32 0
  %q = getelementptr { i32, i32 }, ptr %a, i64 %j, i32 1
  store i32 1, ptr %p
  %x = load i32, ptr %q
  store i32 2, ptr %p
  ret i32 %x
}
