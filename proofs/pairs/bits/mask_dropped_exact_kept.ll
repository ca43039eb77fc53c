; expect: refuted
; why: The mask is what made the shift exact.
target datalayout = "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

define i64 @src(i64 %offset) {
  %aligned = and i64 %offset, -128
  %line = lshr exact i64 %aligned, 7
  ret i64 %line
}

define i64 @tgt(i64 %offset) {
  %line = lshr exact i64 %offset, 7
  ret i64 %line
}
