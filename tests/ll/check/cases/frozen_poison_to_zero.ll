; expect: proved
; A frozen poison may be any value, and LLVM picks zero
target triple = "nvptx64-nvidia-cuda"

define i32 @src() {
  %v = freeze i32 poison
  ret i32 %v
}
define i32 @tgt() {
  ret i32 0
}
