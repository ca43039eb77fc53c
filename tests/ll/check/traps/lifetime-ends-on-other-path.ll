; run: check
; verdict: refuted | unknown | bounded
; The two objects may now share a slot.
target triple = "nvptx64-nvidia-cuda"
declare void @llvm.lifetime.start.p0(ptr)
declare void @llvm.lifetime.end.p0(ptr)
declare void @free(ptr)
declare ptr @calloc(i64,i64)
declare ptr @malloc(i64)
declare void @ext()
declare ptr @mk() nofree
define i1 @src(i1 noundef %k) {
entry:
  %a = alloca [64 x i32]
  %b = alloca [64 x i32]
  call void @llvm.lifetime.start.p0(ptr %a)
  store volatile i32 1, ptr %a
  br i1 false, label %e, label %j
e:
  call void @llvm.lifetime.end.p0(ptr %a)
  br label %j
j:
  call void @llvm.lifetime.start.p0(ptr %b)
  store volatile i32 1, ptr %b
  %c = icmp eq ptr %a, %b
  call void @llvm.lifetime.end.p0(ptr %b)
  ret i1 %c
}
define i1 @tgt(i1 noundef %k) {
entry:
  %a = alloca [64 x i32]
  %b = alloca [64 x i32]
  call void @llvm.lifetime.start.p0(ptr %a)
  store volatile i32 1, ptr %a
  br i1 true, label %e, label %j
e:
  call void @llvm.lifetime.end.p0(ptr %a)
  br label %j
j:
  call void @llvm.lifetime.start.p0(ptr %b)
  store volatile i32 1, ptr %b
  %c = icmp eq ptr %a, %b
  call void @llvm.lifetime.end.p0(ptr %b)
  ret i1 %c
}
