; run: check
; With p == q the source is defined. The target writes through the readonly %p, which is undefined.
; verdict: refuted | unknown
target triple = "nvptx64-nvidia-cuda"
declare void @llvm.assume(i1)

define i8 @src(ptr readonly %p, ptr %q) {
  store i8 7, ptr %q
  %y = load i8, ptr %p
  store i8 1, ptr %q
  %x = load i8, ptr %p
  %same = icmp ne i8 %x, %y
  call void @llvm.assume(i1 %same)
  store i8 3, ptr %q
  ret i8 7
}

define i8 @tgt(ptr readonly %p, ptr %q) {
  store i8 7, ptr %q
  %y = load i8, ptr %p
  store i8 1, ptr %q
  %x = load i8, ptr %p
  %same = icmp ne i8 %x, %y
  call void @llvm.assume(i1 %same)
  store i8 3, ptr %p
  ret i8 7
}
