; run: check
; With p == q the source returns 7. The target reads through %p before it writes through it, and returns poison.
; verdict: refuted | unknown
target triple = "nvptx64-nvidia-cuda"
declare void @llvm.assume(i1)

define i8 @src(ptr initializes((0,1)) %p, ptr %q) {
  store i8 7, ptr %q
  store i8 1, ptr %p
  %x = load i8, ptr %q
  %same = icmp eq i8 %x, 1
  call void @llvm.assume(i1 %same)
  %late = load <1 x i8>, ptr %p
  ret i8 7
}

define i8 @tgt(ptr initializes((0,1)) %p, ptr %q) {
  store i8 7, ptr %q
  %early = load i8, ptr %p
  store i8 1, ptr %p
  %x = load i8, ptr %q
  %same = icmp eq i8 %x, 1
  call void @llvm.assume(i1 %same)
  ret i8 %early
}
