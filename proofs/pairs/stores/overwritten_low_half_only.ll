; expect: refuted
; why: Only the low four bytes are overwritten, so the high half of the deleted store was live.
target datalayout = "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

define void @src(ptr %p, i64 %a, i64 %b) {
  store i64 %a, ptr %p, align 8
  %lo = trunc i64 %b to i32
  store i32 %lo, ptr %p, align 8
  ret void
}

define void @tgt(ptr %p, i64 %a, i64 %b) {
  %lo = trunc i64 %b to i32
  store i32 %lo, ptr %p, align 8
  ret void
}
