; run: opt --passes=simplify
; Rules are used only at the widths where they are proved, and not on vectors.
; rewrites: none

define i128 @wide(i128 %x) {
  %r = xor i128 %x, %x
  ret i128 %r
}

define i24 @odd(i24 %x) {
  %r = add i24 %x, 0
  ret i24 %r
}

define <2 x i32> @vector(<2 x i32> %x) {
  %r = and <2 x i32> %x, %x
  ret <2 x i32> %r
}
