; expect: refuted
; why: No later store covers byte 5, which a byte mask that starts as all-overwritten misses.
target datalayout = "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

define void @src(ptr %p, i64 %old, i32 %a, i16 %b) {
  %p4 = getelementptr inbounds i8, ptr %p, i64 4
  %p6 = getelementptr inbounds i8, ptr %p, i64 6
  store i64 %old, ptr %p, align 8
  store i16 %b, ptr %p6, align 2
  store i32 %a, ptr %p, align 8
  store i8 7, ptr %p4, align 4
  ret void
}

define void @tgt(ptr %p, i64 %old, i32 %a, i16 %b) {
  %p4 = getelementptr inbounds i8, ptr %p, i64 4
  %p6 = getelementptr inbounds i8, ptr %p, i64 6
  store i16 %b, ptr %p6, align 2
  store i32 %a, ptr %p, align 8
  store i8 7, ptr %p4, align 4
  ret void
}
