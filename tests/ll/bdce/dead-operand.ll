; run: opt --passes=bdce
; The demanded byte comes from one operand alone.
; rewrites: dead-operand dead-operand
; check: @llvm.fshl.i32(i32 0, i32 %y, i32 8)
; check: @llvm.nvvm.prmt(i32 %x, i32 0, i32 30290)

define i8 @funnel(i32 %x, i32 %y) {
  %joined = call i32 @llvm.fshl.i32(i32 %x, i32 %y, i32 8)
  %low = trunc i32 %joined to i8
  ret i8 %low
}

define i8 @permute(i32 %x, i32 %y) {
  %bytes = call i32 @llvm.nvvm.prmt(i32 %x, i32 %y, i32 30290)
  %low = trunc i32 %bytes to i8
  ret i8 %low
}

declare i32 @llvm.fshl.i32(i32, i32, i32)
declare i32 @llvm.nvvm.prmt(i32, i32, i32)
