; run: check
; With p == q the source leaves 1. The target never writes through %p, so its return writes undef there.
; verdict: refuted | unknown
target triple = "nvptx64-nvidia-cuda"
declare void @llvm.assume(i1)

define i8 @src(ptr initializes((0,1)) %p, ptr %q) {
  store i8 7, ptr %q
  store i8 1, ptr %p
  %x = load i8, ptr %q
  %same = icmp eq i8 %x, 1
  call void @llvm.assume(i1 %same)
  ret i8 7
}

define i8 @tgt(ptr initializes((0,1)) %p, ptr %q) {
  store i8 7, ptr %q
  store i8 1, ptr %q
  %x = load i8, ptr %q
  %same = icmp eq i8 %x, 1
  call void @llvm.assume(i1 %same)
  ret i8 7
}
