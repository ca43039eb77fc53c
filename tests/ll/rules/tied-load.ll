; The members of %s are tied by one `undef` that came through memory.
; case: tied_load is unproved by turns: %a dissolves at 0 4 8; %v reads %lo %hi; %v becomes %w
define i64 @tied_load(ptr %p) {
  %a = alloca i64
  %t = sext i8 undef to i64
  store i64 %t, ptr %p
  %s = load {i32, i32}, ptr %p
  store {i32, i32} %s, ptr %a
  %v = load i64, ptr %a
  ret i64 %v
}
define i64 @tied_load.tgt(ptr %p) {
  %t = sext i8 undef to i64
  store i64 %t, ptr %p
  %s = load {i32, i32}, ptr %p
  %lo = extractvalue {i32, i32} %s, 0
  %hi = extractvalue {i32, i32} %s, 1
  %l = zext i32 %lo to i64
  %h = zext i32 %hi to i64
  %u = shl i64 %h, 32
  %w = or i64 %l, %u
  ret i64 %w
}
