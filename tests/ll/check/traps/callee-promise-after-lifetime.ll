; run: check
; A callee's `dereferenceable` is undefined once the alloca is dead.
; verdict: refuted | unknown | bounded
target triple = "nvptx64-nvidia-cuda"
declare void @llvm.lifetime.start.p0(ptr)
declare void @llvm.lifetime.end.p0(ptr)

define i32 @h(ptr dereferenceable(4) %p) {
  ret i32 1
}

define i32 @g(ptr %p) {
  %v = call i32 @h(ptr %p)
  ret i32 %v
}

define i32 @src() {
  %a = alloca i32
  call void @llvm.lifetime.start.p0(ptr %a)
  %v = call i32 @g(ptr %a)
  call void @llvm.lifetime.end.p0(ptr %a)
  ret i32 %v
}

define i32 @tgt() {
  %a = alloca i32
  call void @llvm.lifetime.start.p0(ptr %a)
  call void @llvm.lifetime.end.p0(ptr %a)
  %v = call i32 @g(ptr %a)
  ret i32 %v
}
