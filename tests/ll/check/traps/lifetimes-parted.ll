; run: check
; verdict: refuted | unknown | bounded
; The two objects may now share a slot.
target triple = "nvptx64-nvidia-cuda"
declare void @llvm.lifetime.start.p0(ptr)
declare void @llvm.lifetime.end.p0(ptr)

define i1 @src() {
  %a = alloca [64 x i32]
  %b = alloca [64 x i32]
  call void @llvm.lifetime.start.p0(ptr %a)
  call void @llvm.lifetime.start.p0(ptr %b)
  store volatile i32 1, ptr %a
  store volatile i32 2, ptr %b
  call void @llvm.lifetime.end.p0(ptr %a)
  call void @llvm.lifetime.end.p0(ptr %b)
  %c = icmp eq ptr %a, %b
  ret i1 %c
}

define i1 @tgt() {
  %a = alloca [64 x i32]
  %b = alloca [64 x i32]
  call void @llvm.lifetime.start.p0(ptr %a)
  store volatile i32 1, ptr %a
  call void @llvm.lifetime.end.p0(ptr %a)
  call void @llvm.lifetime.start.p0(ptr %b)
  store volatile i32 2, ptr %b
  call void @llvm.lifetime.end.p0(ptr %b)
  %c = icmp eq ptr %a, %b
  ret i1 %c
}
