; case: f is unproved by turns: %a dissolves at 0 4 8; %v reads %lo %hi; %v becomes %w
declare {float, i32} @llvm.frexp.f32.i32(float)
define i64  @f()  {
  %a = alloca i64
  %z = select i1 undef, float 1.0, float 6.0
  %s = call {float, i32} @llvm.frexp.f32.i32(float %z)
  store {float, i32} %s, ptr %a
  %v = load i64, ptr %a
  ret i64 %v
}
define i64  @f.tgt()  {
  %z = select i1 undef, float 1.0, float 6.0
  %s = call {float, i32} @llvm.frexp.f32.i32(float %z)
  %e = extractvalue {float, i32} %s, 0
  %lo = bitcast float %e to i32
  %hi = extractvalue {float, i32} %s, 1
  %l = zext i32 %lo to i64
  %h = zext i32 %hi to i64
  %u = shl i64 %h, 32
  %w = or i64 %l, %u
  ret i64 %w
}
