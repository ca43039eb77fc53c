; case: f is unproved by turns: %a dissolves at 0 4 8; %v reads %lo %hi; %v becomes %w
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
declare void @llvm.masked.store.v2i32.p0(<2 x i32>, ptr, <2 x i1>)
define i64  @f(ptr %p, ptr %o, i1 %c)  {
entry:
  %a = alloca i64
  %t = sext i8 undef to i64
  %x = bitcast i64 %t to <2 x i32>
  call void @llvm.masked.store.v2i32.p0(<2 x i32> %x, ptr %p, <2 x i1> <i1 true, i1 true>)
  call void @llvm.memcpy.p0.p0.i64(ptr %a, ptr %p, i64 8, i1 false)
  %v = load i64, ptr %a
  ret i64 %v
}
define i64  @f.tgt(ptr %p, ptr %o, i1 %c)  {
entry:
  %t = sext i8 undef to i64
  %x = bitcast i64 %t to <2 x i32>
  call void @llvm.masked.store.v2i32.p0(<2 x i32> %x, ptr %p, <2 x i1> <i1 true, i1 true>)
  %lo = load i32, ptr %p, align 1
  %q = getelementptr i8, ptr %p, i64 4
  %hi = load i32, ptr %q, align 1
  %l = zext i32 %lo to i64
  %h = zext i32 %hi to i64
  %u = shl i64 %h, 32
  %w = or i64 %l, %u
  ret i64 %w
}
