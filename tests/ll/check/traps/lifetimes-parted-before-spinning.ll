; run: check
; verdict: refuted | unknown | bounded
; The function never returns, where the lifetimes would be compared.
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
define i32 @src() {
entry:
%a = alloca [64 x i32]
%b = alloca [64 x i32]
call void @llvm.lifetime.start.p0(ptr %a)
call void @llvm.lifetime.start.p0(ptr %b)
call void @llvm.lifetime.end.p0(ptr %a)
call void @llvm.lifetime.end.p0(ptr %b)
%c = icmp eq ptr %a, %b
call void @out(i1 %c)
br label %l
l:
br label %l
}
define i32 @tgt() {
entry:
%a = alloca [64 x i32]
%b = alloca [64 x i32]
call void @llvm.lifetime.start.p0(ptr %a)
call void @llvm.lifetime.end.p0(ptr %a)
call void @llvm.lifetime.start.p0(ptr %b)
call void @llvm.lifetime.end.p0(ptr %b)
%c = icmp eq ptr %a, %b
call void @out(i1 %c)
br label %l
l:
br label %l
}
