; passes: simplify

; check: call i32 @llvm.fshl.i32(i32 %x, i32 %x, i32 %n)
define i32 @left(i32 %x, i32 %n) {
  %rest = sub i32 32, %n
  %high = shl i32 %x, %n
  %low = lshr i32 %x, %rest
  %r = or i32 %low, %high
  ret i32 %r
}

; check: call i64 @llvm.fshr.i64(i64 %x, i64 %x, i64 %n)
define i64 @right(i64 %x, i64 %n) {
  %rest = sub i64 64, %n
  %low = lshr i64 %x, %n
  %high = shl i64 %x, %rest
  %r = or i64 %low, %high
  ret i64 %r
}
