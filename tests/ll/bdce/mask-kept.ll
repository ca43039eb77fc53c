; run: opt --passes=bdce
; A thread index can be 1023, a range can wrap, and a byte that was sign-extended can be negative.
; rewrites: none

define i32 @thread() {
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %masked = and i32 %tid, 511
  ret i32 %masked
}

define i32 @wrapping(i32 range(i32 -4, 16) %x) {
  %masked = and i32 %x, 15
  ret i32 %masked
}

define i32 @signed(i8 %x) {
  %wide = sext i8 %x to i32
  %masked = and i32 %wide, 511
  ret i32 %masked
}

declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()
