; run: check
; verdict: refuted | unknown | bounded
; What follows the shuffle is undefined, and excuses nothing.
target triple = "nvptx64-nvidia-cuda"
declare void @llvm.lifetime.start.p0(ptr)
declare void @llvm.lifetime.end.p0(ptr)
declare i32 @llvm.nvvm.shfl.sync.idx.i32(i32,i32,i32,i32)
declare void @llvm.trap()
declare void @llvm.nvvm.exit()
declare ptr @llvm.ptrmask.p0.i64(ptr,i64)
declare void @ext()
declare void @use(i1)
declare i1 @nc(ptr captures(none),ptr captures(none))
declare i1 @ad(ptr captures(address),ptr captures(address))
declare i1 @an(ptr captures(address_is_null))
declare void @out(i1) nosync nofree willreturn memory(inaccessiblemem: readwrite)
define i1 @cmp(ptr %a, ptr %b){
%c=icmp eq ptr %a,%b
ret i1 %c
}
define i1 @src(i64 noundef %x, i1 noundef %k, ptr %p) {
entry:
%a = alloca [64 x i32]
%b = alloca [64 x i32]
call void @llvm.lifetime.start.p0(ptr %a)
call void @llvm.lifetime.start.p0(ptr %b)
call void @llvm.lifetime.end.p0(ptr %a)
call void @llvm.lifetime.end.p0(ptr %b)
%c = icmp eq ptr %a, %b
%z = zext i1 %c to i32
%s = call i32 @llvm.nvvm.shfl.sync.idx.i32(i32 -1,i32 %z,i32 0,i32 31)
unreachable
}
define i1 @tgt(i64 noundef %x, i1 noundef %k, ptr %p) {
entry:
%a = alloca [64 x i32]
%b = alloca [64 x i32]
call void @llvm.lifetime.start.p0(ptr %a)
call void @llvm.lifetime.end.p0(ptr %a)
call void @llvm.lifetime.start.p0(ptr %b)
call void @llvm.lifetime.end.p0(ptr %b)
%c = icmp eq ptr %a, %b
%z = zext i1 %c to i32
%s = call i32 @llvm.nvvm.shfl.sync.idx.i32(i32 -1,i32 %z,i32 0,i32 31)
unreachable
}
