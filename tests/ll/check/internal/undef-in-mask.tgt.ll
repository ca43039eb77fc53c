declare void @llvm.masked.store.v2i32.p0(<2 x i32>, ptr, <2 x i1>)
define i32 @f(ptr %p) {
store i32 99, ptr %p
ret i32 7
}
