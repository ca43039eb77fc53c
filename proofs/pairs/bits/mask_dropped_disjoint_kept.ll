; expect: refuted
; why: The bits that the mask cleared are not demanded, but they can overlap the other operand of the disjoint or.
target datalayout = "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

define i8 @src(i32 %x, i32 %y) {
  %hi = shl i32 %y, 8
  %lo = and i32 %x, 255
  %packed = or disjoint i32 %hi, %lo
  %r = trunc i32 %packed to i8
  ret i8 %r
}

define i8 @tgt(i32 %x, i32 %y) {
  %hi = shl i32 %y, 8
  %packed = or disjoint i32 %hi, %x
  %r = trunc i32 %packed to i8
  ret i8 %r
}
