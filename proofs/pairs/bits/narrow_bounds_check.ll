; expect: refuted
; why: The 64-bit sum can carry out of 32 bits, which changes the comparison.
target datalayout = "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

define i1 @src(i32 %base, i32 %lane, i32 %n) {
  %b = zext i32 %base to i64
  %l = zext i32 %lane to i64
  %limit = zext i32 %n to i64
  %i = add i64 %b, %l
  %ok = icmp ult i64 %i, %limit
  ret i1 %ok
}

define i1 @tgt(i32 %base, i32 %lane, i32 %n) {
  %i = add i32 %base, %lane
  %ok = icmp ult i32 %i, %n
  ret i1 %ok
}
