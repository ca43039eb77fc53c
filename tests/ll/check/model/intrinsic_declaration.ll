; run: check
; verdict: unknown | refuted
; LLVM replaces the declared attributes of an intrinsic. With m = <1,1> the source writes 1,2 and the target nothing.
declare void @llvm.masked.store.v2i32.p0(<2 x i32>, ptr, <2 x i1>) memory(none) willreturn nounwind nosync
define void @src(ptr %p, <2 x i1> %m) {
  call void @llvm.masked.store.v2i32.p0(<2 x i32> <i32 1, i32 2>, ptr align 4 %p, <2 x i1> %m)
  ret void
}
define void @tgt(ptr %p, <2 x i1> %m) {
  ret void
}
