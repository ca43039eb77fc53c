; run: miscompile
; A slot is held to the accesses of its alloca.
; miscompile: refuted: mov.b32 $local0_4, 7; => mov.b32 $local0_0, 7;
; miscompile: refuted: mov.b32 $local0_4, 7; => mov.b32 $local0_4, 8;
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
define ptx_kernel void @k(ptr %p) {
  %copy = alloca [2 x i32], align 4
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %copy, ptr align 4 %p, i64 8, i1 false)
  %second = getelementptr i8, ptr %copy, i64 4
  store i32 7, ptr %second
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %p, ptr align 4 %copy, i64 8, i1 false)
  ret void
}
