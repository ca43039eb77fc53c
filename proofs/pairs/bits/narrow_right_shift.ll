; expect: refuted
; why: A right shift brings high bits down into the demanded half.
target datalayout = "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

define i32 @src(i64 %a, i64 %b, i64 %c) {
  %m = mul nsw i64 %a, %b
  %v = lshr i64 %m, 3
  %r = trunc i64 %v to i32
  ret i32 %r
}

define i32 @tgt(i64 %a, i64 %b, i64 %c) {
  %a32 = trunc i64 %a to i32
  %b32 = trunc i64 %b to i32
  %m = mul i32 %a32, %b32
  %r = lshr i32 %m, 3
  ret i32 %r
}
