; run: opt --passes=bdce
; rewrites: narrowed-load narrowed-load narrowed-load

; check: %x = load i32, ptr %p, align 8
define i32 @low_half(ptr %p) {
  %x = load i64, ptr %p, align 8, !range !{i64 0, i64 1099511627776}
  %low = trunc i64 %x to i32
  ret i32 %low
}

; check: getelementptr i8, ptr %p, i64 4
; check: %high = load i32, ptr %1, align 4
; check: store i64 0
define i32 @high_half(ptr %p) {
  %x = load i64, ptr %p, align 8
  store i64 0, ptr %p
  %high = lshr i64 %x, 32
  %word = trunc i64 %high to i32
  ret i32 %word
}

; check: %x = load i8, ptr addrspace(3) %p, align 4
define i8 @byte(ptr addrspace(3) %p) {
  %x = load i32, ptr addrspace(3) %p
  %low = trunc i32 %x to i8
  ret i8 %low
}
