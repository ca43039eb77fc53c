; run: opt --passes=bdce
; The multiplication reads 24 bits of each operand.
; rewrites: needless-mask
; check: @llvm.nvvm.mul24.ui(i32 %x, i32 %y)

define i32 @f(i32 %x, i32 %y) {
  %masked = and i32 %x, 16777215
  %product = call i32 @llvm.nvvm.mul24.ui(i32 %masked, i32 %y)
  ret i32 %product
}

declare i32 @llvm.nvvm.mul24.ui(i32, i32)
