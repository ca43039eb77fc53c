; run: opt --passes=bdce
; A block's number is never the least integer, so even a divisor of -1 cannot make the narrow remainder overflow.
; check: srem i32
declare i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
define i64 @row(i32 %n) {
  %block = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %x = sext i32 %block to i64
  %y = sext i32 %n to i64
  %r = srem i64 %x, %y
  ret i64 %r
}
