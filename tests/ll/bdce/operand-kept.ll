; run: opt --passes=bdce
; One more bit is demanded, or the selector is not known.
; rewrites: none

define i9 @funnel(i32 %x, i32 %y) {
  %joined = call i32 @llvm.fshl.i32(i32 %x, i32 %y, i32 8)
  %low = trunc i32 %joined to i9
  ret i9 %low
}

define i8 @permute(i32 %x, i32 %y, i32 %selector) {
  %bytes = call i32 @llvm.nvvm.prmt(i32 %x, i32 %y, i32 %selector)
  %low = trunc i32 %bytes to i8
  ret i8 %low
}

declare i32 @llvm.fshl.i32(i32, i32, i32)
declare i32 @llvm.nvvm.prmt(i32, i32, i32)
