; expect: proved
; A NaN double converts to the least integer
target triple = "nvptx64-nvidia-cuda"

define i32 @src() {
  %r = call i32 @llvm.nvvm.d2i.rz(double 0x7FF8000000000000)
  ret i32 %r
}
define i32 @tgt() {
  ret i32 -2147483648
}
