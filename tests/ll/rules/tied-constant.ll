; The stored constant is between -128 and 127. Each register picks its `undef` anew, so the halves need not agree.
; case: tied_constant is unproved by turns: %a dissolves at 0 4 8; %v reads %lo %hi; %v becomes %w
define i64 @tied_constant() {
  %a = alloca i64
  store i64 ptrtoint (ptr getelementptr (i8, ptr null, i8 undef) to i64), ptr %a
  %v = load i64, ptr %a
  ret i64 %v
}
define i64 @tied_constant.tgt() {
  %lo = trunc i64 ptrtoint (ptr getelementptr (i8, ptr null, i8 undef) to i64) to i32
  %s = lshr i64 ptrtoint (ptr getelementptr (i8, ptr null, i8 undef) to i64), 32
  %hi = trunc i64 %s to i32
  %l = zext i32 %lo to i64
  %h = zext i32 %hi to i64
  %u = shl i64 %h, 32
  %w = or i64 %l, %u
  ret i64 %w
}
