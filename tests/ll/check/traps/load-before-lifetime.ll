; run: check
; verdict: refuted | unknown | bounded
; A dead alloca holds poison.
target triple = "nvptx64-nvidia-cuda"
declare void @llvm.lifetime.start.p0(ptr)

define i32 @src() {
  %a = alloca i32
  %x = load i32, ptr %a
  call void @llvm.lifetime.start.p0(ptr %a)
  %f = freeze i32 %x
  %r = and i32 %f, 0
  ret i32 %r
}

define i32 @tgt() {
  %a = alloca i32
  %x = load i32, ptr %a
  call void @llvm.lifetime.start.p0(ptr %a)
  %r = and i32 %x, 0
  ret i32 %r
}
