; run: opt --passes=bdce
; rewrites: none

define i32 @volatile(ptr %p) {
  %x = load volatile i64, ptr %p
  %low = trunc i64 %x to i32
  ret i32 %low
}

define i32 @atomic(ptr %p) {
  %x = load atomic i64, ptr %p monotonic, align 8
  %low = trunc i64 %x to i32
  ret i32 %low
}

define i32 @both_halves(ptr %p, ptr %copy) {
  %x = load i64, ptr %p
  store i64 %x, ptr %copy
  %low = trunc i64 %x to i32
  ret i32 %low
}

define i32 @straddling(ptr %p) {
  %x = load i64, ptr %p
  %middle = lshr i64 %x, 16
  %word = trunc i64 %middle to i32
  ret i32 %word
}
