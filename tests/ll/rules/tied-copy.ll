; The bytes at %p are tied by one `undef`, and each new load picks it anew.
; case: tied_copy is unproved by turns: %a dissolves at 0 4 8; %v reads %lo %hi; %v becomes %w
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
define i64 @tied_copy(ptr %p) {
  %a = alloca i64
  %t = sext i8 undef to i64
  store i64 %t, ptr %p
  call void @llvm.memcpy.p0.p0.i64(ptr %a, ptr %p, i64 8, i1 false)
  %v = load i64, ptr %a
  ret i64 %v
}
define i64 @tied_copy.tgt(ptr %p) {
  %t = sext i8 undef to i64
  store i64 %t, ptr %p
  %lo = load i32, ptr %p, align 1
  %q = getelementptr i8, ptr %p, i64 4
  %hi = load i32, ptr %q, align 1
  %l = zext i32 %lo to i64
  %h = zext i32 %hi to i64
  %u = shl i64 %h, 32
  %w = or i64 %l, %u
  ret i64 %w
}
