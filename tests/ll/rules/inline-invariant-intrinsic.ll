; case: f is unproved by inline
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
!0 = !{}
declare <1 x i32> @llvm.masked.load.v1i32.p0(ptr, <1 x i1>, <1 x i32>)
define i32 @h(ptr %b) {
%z = call <1 x i32> @llvm.masked.load.v1i32.p0(ptr %b, <1 x i1> <i1 true>, <1 x i32> zeroinitializer), !invariant.load !0
%v = extractelement <1 x i32> %z, i32 0
ret i32 %v
}
define i32 @g(ptr byval(i32) %b)  {
%v = call i32 @h(ptr %b)
ret i32 %v
}
define i32  @f(ptr %p)  {
e:
  %r = call i32 @g(ptr byval(i32) %p)
  ret i32 %r
}
define i32  @f.tgt(ptr %p)  {
e:
  %b = alloca i32, align 4
  call void @llvm.memcpy.p0.p0.i64(ptr %b, ptr %p, i64 4, i1 false)
  br label %in
in:
  %v = call i32 @h(ptr %b)
  br label %rest
rest:
  %res = phi i32 [%v, %in]
  ret i32 %res
}
