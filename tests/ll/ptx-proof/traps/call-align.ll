; run: against-ptx
; The callee expects its argument at 16 bytes.
; check: @g has a parameter or result that is passed otherwise

declare void @g(ptr byval([4 x i64]) align 16)

define void @f(ptr %p) {
  call void @g(ptr byval([4 x i64]) align 16 %p)
  ret void
}
