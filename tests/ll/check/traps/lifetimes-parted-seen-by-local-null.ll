; run: check
; verdict: refuted | unknown | bounded
; An alloca may be at local address 0.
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
store volatile i32 1, ptr %a
%sa = addrspacecast ptr %a to ptr addrspace(5)
%ca = icmp eq ptr addrspace(5) %sa, null
store volatile i32 1, ptr %b
%sb = addrspacecast ptr %b to ptr addrspace(5)
%cb = icmp eq ptr addrspace(5) %sb, null
call void @llvm.lifetime.end.p0(ptr %a)
call void @llvm.lifetime.end.p0(ptr %b)
%c = and i1 %ca, %cb
ret i1 %c
}
define i1 @tgt(i64 noundef %x, i1 noundef %k, ptr %p) {
entry:
%a = alloca [64 x i32]
%b = alloca [64 x i32]
call void @llvm.lifetime.start.p0(ptr %a)
store volatile i32 1, ptr %a
%sa = addrspacecast ptr %a to ptr addrspace(5)
%ca = icmp eq ptr addrspace(5) %sa, null
call void @llvm.lifetime.end.p0(ptr %a)
call void @llvm.lifetime.start.p0(ptr %b)
store volatile i32 1, ptr %b
%sb = addrspacecast ptr %b to ptr addrspace(5)
%cb = icmp eq ptr addrspace(5) %sb, null
call void @llvm.lifetime.end.p0(ptr %b)
%c = and i1 %ca, %cb
ret i1 %c
}
