; expect: refuted
; why: A zero-extended negative half overflows the shift that kept nsw.
target datalayout = "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

define i32 @src(i16 %half) {
  %wide = sext i16 %half to i32
  %r = shl nsw i32 %wide, 16
  ret i32 %r
}

define i32 @tgt(i16 %half) {
  %wide = zext i16 %half to i32
  %r = shl nsw i32 %wide, 16
  ret i32 %r
}
