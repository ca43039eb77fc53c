define void @f(ptr %p) willreturn {
call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 4, i1 1)
ret void
}

