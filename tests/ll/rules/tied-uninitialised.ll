; The bytes at %p are tied by what an uninitialised load gave. That shows only if they are read together.
; case: joined is unproved by turns: %a dissolves at 0 4 8; %v reads %lo %hi; %v becomes %w
; case: apart is proved by turns: %a dissolves at 0 4 8; %v reads %hi; %v becomes %hi
; case: filled is unproved by turns: %a dissolves at 0 4 8; %v reads %lo %hi; %v becomes %w
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
define i64 @joined(ptr %p) {
  %a = alloca i64
  %blank = alloca i8
  %b = load i8, ptr %blank
  %t = sext i8 %b to i64
  store i64 %t, ptr %p
  call void @llvm.memcpy.p0.p0.i64(ptr %a, ptr %p, i64 8, i1 false)
  %v = load i64, ptr %a
  ret i64 %v
}
define i64 @joined.tgt(ptr %p) {
  %blank = alloca i8
  %b = load i8, ptr %blank
  %t = sext i8 %b to i64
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
define i32 @apart(ptr %p) {
  %a = alloca i64
  %blank = alloca i8
  %b = load i8, ptr %blank
  %t = sext i8 %b to i64
  store i64 %t, ptr %p
  call void @llvm.memcpy.p0.p0.i64(ptr %a, ptr %p, i64 8, i1 false)
  %at = getelementptr i8, ptr %a, i64 4
  %v = load i32, ptr %at
  ret i32 %v
}
define i32 @apart.tgt(ptr %p) {
  %blank = alloca i8
  %b = load i8, ptr %blank
  %t = sext i8 %b to i64
  store i64 %t, ptr %p
  %lo = load i32, ptr %p, align 1
  %q = getelementptr i8, ptr %p, i64 4
  %hi = load i32, ptr %q, align 1
  ret i32 %hi
}
define i64 @filled(ptr %p) {
  %a = alloca i64
  call void @llvm.memset.p0.i64(ptr %p, i8 undef, i64 8, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %a, ptr %p, i64 8, i1 false)
  %v = load i64, ptr %a
  ret i64 %v
}
define i64 @filled.tgt(ptr %p) {
  call void @llvm.memset.p0.i64(ptr %p, i8 undef, i64 8, i1 false)
  %lo = load i32, ptr %p, align 1
  %q = getelementptr i8, ptr %p, i64 4
  %hi = load i32, ptr %q, align 1
  %l = zext i32 %lo to i64
  %h = zext i32 %hi to i64
  %u = shl i64 %h, 32
  %w = or i64 %l, %u
  ret i64 %w
}
