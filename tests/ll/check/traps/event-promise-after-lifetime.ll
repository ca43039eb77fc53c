; run: check
; A call that is an event may vouch for an alloca that it does not read.
; verdict: refuted | unknown | bounded
target triple = "nvptx64-nvidia-cuda"
declare void @llvm.lifetime.start.p0(ptr)
declare void @llvm.lifetime.end.p0(ptr)
declare void @e()

define void @h(ptr dereferenceable(4) %p) {
  ret void
}

define void @g(ptr %p) {
  call void @h(ptr %p)
  call void @e()
  ret void
}

define i32 @src() {
  %a = alloca i32
  call void @llvm.lifetime.start.p0(ptr %a)
  call void @g(ptr captures(none) readnone %a)
  call void @llvm.lifetime.end.p0(ptr %a)
  ret i32 0
}

define i32 @tgt() {
  %a = alloca i32
  call void @llvm.lifetime.start.p0(ptr %a)
  call void @llvm.lifetime.end.p0(ptr %a)
  call void @g(ptr captures(none) readnone %a)
  ret i32 0
}
