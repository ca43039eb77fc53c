; expect: refuted
; why: Without the mask the shift can lose set bits, so the kept nuw makes poison.
target datalayout = "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

define i32 @src(i32 %x, i32 %lane) {
  %row = and i32 %x, 134217727
  %base = shl nuw i32 %row, 5
  %r = xor i32 %base, %lane
  ret i32 %r
}

define i32 @tgt(i32 %x, i32 %lane) {
  %base = shl nuw i32 %x, 5
  %r = xor i32 %base, %lane
  ret i32 %r
}
