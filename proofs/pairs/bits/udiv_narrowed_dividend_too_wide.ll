; expect: refuted
; why: Only the low half of the quotient is used, but it depends on the high half of the dividend.
target datalayout = "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

define i32 @src(i64 %index, i32 %width) {
  %d = zext i32 %width to i64
  %q = udiv i64 %index, %d
  %row = trunc i64 %q to i32
  ret i32 %row
}

define i32 @tgt(i64 %index, i32 %width) {
  %n = trunc i64 %index to i32
  %row = udiv i32 %n, %width
  ret i32 %row
}
