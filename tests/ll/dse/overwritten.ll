; run: opt --passes=dse
; Nothing reads the first store before the second covers it. The multiplication was only for it, and goes too.
; rewrites: overwritten
; check-not: mul
; check: store i64 2

define void @f(ptr %p, i32 %x) {
  %y = mul i32 %x, 3
  %inner = getelementptr i8, ptr %p, i64 4
  store i32 %y, ptr %inner
  store i64 2, ptr %p
  ret void
}
