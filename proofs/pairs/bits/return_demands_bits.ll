; expect: refuted
; why: The store needs only the low byte, but the return needs every bit.
target datalayout = "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

define i32 @src(ptr %out, i32 %x) {
  %v = and i32 %x, 4095
  %byte = trunc i32 %v to i8
  store i8 %byte, ptr %out, align 1
  ret i32 %v
}

define i32 @tgt(ptr %out, i32 %x) {
  %v = and i32 %x, 255
  %byte = trunc i32 %v to i8
  store i8 %byte, ptr %out, align 1
  ret i32 %v
}
