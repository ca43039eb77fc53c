; run: opt --passes=dse
; Without `nsw`, `i + 1` may wrap before it is extended. Multiples of 12 wrap onto every multiple of 4.
; rewrites: none

define void @narrow_sum(ptr %a, i32 %i) {
  %next = add i32 %i, 1
  %p = getelementptr i32, ptr %a, i32 %next
  store i32 1, ptr %p
  %this = getelementptr i32, ptr %a, i32 %i
  %q = getelementptr i8, ptr %this, i64 4
  store i32 2, ptr %q
  ret void
}

define void @other_extension(ptr %a, i32 %i) {
  %signed = sext i32 %i to i64
  %unsigned = zext i32 %i to i64
  %p = getelementptr i32, ptr %a, i64 %signed
  %q = getelementptr i32, ptr %a, i64 %unsigned
  store i32 1, ptr %p
  store i32 2, ptr %q
  ret void
}

define i32 @odd_stride(ptr %a, i64 %i, i64 %j) {
  %p = getelementptr [3 x i32], ptr %a, i64 %i, i64 0
  %q = getelementptr [3 x i32], ptr %a, i64 %j, i64 1
  store i32 1, ptr %p
  %x = load i32, ptr %q
  store i32 2, ptr %p
  ret i32 %x
}
