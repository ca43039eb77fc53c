; run: check
; verdict: refuted | unknown
; The source is defined whichever way the lane goes.

declare void @llvm.masked.store.v2i32.p0(<2 x i32>, ptr, <2 x i1>)
define i32 @f(ptr %p) {
call void @llvm.masked.store.v2i32.p0(<2 x i32> <i32 1, i32 2>, ptr align 4 %p, <2 x i1> <i1 true, i1 undef>)
ret i32 0
}
