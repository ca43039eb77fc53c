; run: opt --passes=dse
; A load of the same bytes, of one of them, or through a pointer that may be the same, keeps the store.
; rewrites: none

define i32 @same(ptr %p) {
  store i32 1, ptr %p
  %x = load i32, ptr %p
  store i32 2, ptr %p
  ret i32 %x
}

define i8 @last_byte(ptr %p) {
  store i32 1, ptr %p
  %last = getelementptr i8, ptr %p, i64 3
  %x = load i8, ptr %last
  store i32 2, ptr %p
  ret i8 %x
}

define i32 @other_pointer(ptr %p, ptr %q) {
  store i32 1, ptr %p
  %x = load i32, ptr %q
  store i32 2, ptr %p
  ret i32 %x
}
