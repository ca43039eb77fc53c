; run: opt --passes=simplify
; A load from private memory may be undef, which can differ at each use. Used once, it is like any value.
; rewrites: add-add-constants
; check: @twice(
; check: %r = sub i32 %x, %x
; check: @once(
; check: %r = add i32 %x, 3

define i32 @twice() {
  %slot = alloca i32
  %x = load i32, ptr %slot
  %r = sub i32 %x, %x
  ret i32 %r
}

define i32 @once() {
  %slot = alloca i32
  %x = load i32, ptr %slot
  %next = add i32 %x, 1
  %r = add i32 %next, 2
  ret i32 %r
}
