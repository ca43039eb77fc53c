; run: miscompile
; Two allocas that are never alive together have the same bytes.
; miscompile: not proved: %rd5, %SPL, 0 => %rd5, %SPL, 4

define ptx_kernel void @k(ptr addrspace(1) %out, i64 %i, i64 %j) {
  %a = alloca [4 x i32]
  %b = alloca [4 x i32]
  call void @llvm.lifetime.start.p0(ptr %a)
  %ai = getelementptr i32, ptr %a, i64 %i
  %aj = getelementptr i32, ptr %a, i64 %j
  store i32 1, ptr %ai
  %x = load i32, ptr %aj
  call void @llvm.lifetime.end.p0(ptr %a)
  call void @llvm.lifetime.start.p0(ptr %b)
  %bi = getelementptr i32, ptr %b, i64 %i
  %bj = getelementptr i32, ptr %b, i64 %j
  store i32 %x, ptr %bj
  %y = load i32, ptr %bi
  call void @llvm.lifetime.end.p0(ptr %b)
  store i32 %y, ptr addrspace(1) %out
  ret void
}
