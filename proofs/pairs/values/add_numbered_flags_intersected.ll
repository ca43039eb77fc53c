; expect: proved
; why: The sum that stays has only the flags that both had.
target datalayout = "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

define i32 @src(i32 %x, i32 %y) {
  %checked = add nsw i32 %x, %y
  %wrapping = add i32 %x, %y
  ret i32 %wrapping
}

define i32 @tgt(i32 %x, i32 %y) {
  %checked = add i32 %x, %y
  ret i32 %checked
}
