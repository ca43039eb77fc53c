; run: check
; verdict: refuted | unknown | bounded
; A comparison with null shows where an object is.
target triple = "nvptx64-nvidia-cuda"
declare void @llvm.lifetime.start.p0(ptr)
declare void @llvm.lifetime.end.p0(ptr)
declare void @llvm.nvvm.barrier.cta.sync.aligned.all(i32)
declare void @llvm.nvvm.bar.warp.sync(i32)
declare i32 @llvm.nvvm.shfl.sync.idx.i32(i32,i32,i32,i32)
declare void @ext()
declare void @out(i1) nosync nofree willreturn memory(inaccessiblemem: readwrite)
define void @rel(ptr %f) {
 store atomic i32 1, ptr %f release, align 4
 ret void
}
define i1 @src(i64 noundef %x) {
entry:
%a = alloca [64 x i32]
%b = alloca [64 x i32]
%g = getelementptr i8, ptr %a, i64 %x
%h = getelementptr i8, ptr %b, i64 %x
call void @llvm.lifetime.start.p0(ptr %a)
call void @llvm.lifetime.start.p0(ptr %b)
store volatile i32 1, ptr %a
%c = icmp eq ptr %g, null

store volatile i32 2, ptr %b
%d = icmp eq ptr %h, null
call void @llvm.lifetime.end.p0(ptr %a)
call void @llvm.lifetime.end.p0(ptr %b)
%r = and i1 %c, %d
ret i1 %r
}
define i1 @tgt(i64 noundef %x) {
entry:
%a = alloca [64 x i32]
%b = alloca [64 x i32]
%g = getelementptr i8, ptr %a, i64 %x
%h = getelementptr i8, ptr %b, i64 %x
call void @llvm.lifetime.start.p0(ptr %a)

store volatile i32 1, ptr %a
%c = icmp eq ptr %g, null
call void @llvm.lifetime.end.p0(ptr %a)
call void @llvm.lifetime.start.p0(ptr %b)
store volatile i32 2, ptr %b
%d = icmp eq ptr %h, null

call void @llvm.lifetime.end.p0(ptr %b)
%r = and i1 %c, %d
ret i1 %r
}
