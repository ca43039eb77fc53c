; run: check
; verdict: refuted | unknown | bounded
; Whether an offset wraps shows where an object is.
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
%ga = getelementptr nuw i8, ptr %a, i64 -4096
%ha = getelementptr nusw i8, ptr %a, i64 -4097
%da = icmp ne ptr %ga, %ga
%ea = icmp ne ptr %ha, %ha
%fa = freeze i1 %da
%ia = freeze i1 %ea
%ca = and i1 %fa, %ia
%gb = getelementptr nuw i8, ptr %b, i64 -4096
%hb = getelementptr nusw i8, ptr %b, i64 -4097
%db = icmp ne ptr %gb, %gb
%eb = icmp ne ptr %hb, %hb
%fb = freeze i1 %db
%ib = freeze i1 %eb
%cb = and i1 %fb, %ib
%c = and i1 %ca, %cb
ret i1 %c
}
define i1 @tgt(i64 noundef %x, i1 noundef %k, ptr %p) {
entry:
%a = alloca [64 x i32]
%b = alloca [64 x i32]
call void @llvm.lifetime.start.p0(ptr %a)
call void @llvm.lifetime.end.p0(ptr %a)
call void @llvm.lifetime.start.p0(ptr %b)
call void @llvm.lifetime.end.p0(ptr %b)
%ga = getelementptr nuw i8, ptr %a, i64 -4096
%ha = getelementptr nusw i8, ptr %a, i64 -4097
%da = icmp ne ptr %ga, %ga
%ea = icmp ne ptr %ha, %ha
%fa = freeze i1 %da
%ia = freeze i1 %ea
%ca = and i1 %fa, %ia
%gb = getelementptr nuw i8, ptr %b, i64 -4096
%hb = getelementptr nusw i8, ptr %b, i64 -4097
%db = icmp ne ptr %gb, %gb
%eb = icmp ne ptr %hb, %hb
%fb = freeze i1 %db
%ib = freeze i1 %eb
%cb = and i1 %fb, %ib
%c = and i1 %ca, %cb
ret i1 %c
}
