; expect: refuted
; why: An 8-byte store at offset 0 ends at byte 7 and does not cover bytes 8 to 11.
target datalayout = "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

define void @src(ptr %p, i32 %x, i64 %y) {
  %tail = getelementptr inbounds i8, ptr %p, i64 8
  store i32 %x, ptr %tail, align 8
  store i64 %y, ptr %p, align 8
  ret void
}

define void @tgt(ptr %p, i32 %x, i64 %y) {
  store i64 %y, ptr %p, align 8
  ret void
}
