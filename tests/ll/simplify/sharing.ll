; run: opt --passes=simplify
; An operation that others need is not saved by looking through it, so the first function gains nothing.
; In the second, the new sum is paid for once although it is used twice.
; check: @shared(
; check: %r = add i32 %xy, %xz
; check: @used_twice(
; check: %1 = add i32 %x, 3
; check: @llvm.fshl.i32(i32 %1, i32 %1, i32 8)

define i32 @shared(ptr %p, i32 %x, i32 %y, i32 %z) {
  %xy = mul i32 %x, %y
  %xz = mul i32 %x, %z
  store volatile i32 %xy, ptr %p
  store volatile i32 %xz, ptr %p
  %r = add i32 %xy, %xz
  ret i32 %r
}

define i32 @used_twice(i32 %x) {
  %one = add i32 %x, 1
  %three = add i32 %one, 2
  %up = shl i32 %three, 8
  %down = lshr i32 %three, 24
  %r = or i32 %up, %down
  ret i32 %r
}
