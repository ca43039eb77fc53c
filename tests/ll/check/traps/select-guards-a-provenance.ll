; run: check
; verdict: refuted | unknown | bounded
; The two conditions each pick the `undef` anew.
target triple = "nvptx64-nvidia-cuda"
declare void @llvm.lifetime.start.p0(ptr)
declare void @llvm.lifetime.end.p0(ptr)
declare void @free(ptr)
declare ptr @calloc(i64,i64)
declare ptr @malloc(i64)
declare void @ext()
declare ptr @mk() nofree
define i8 @src(ptr noundef %a, ptr noundef %q) {
entry:
  %u = xor i8 undef, 1
  %c = trunc i8 %u to i1
  %ai = ptrtoint ptr %a to i64
  %qi = ptrtoint ptr %q to i64
  %d = sub i64 %ai, %qi
  %b = getelementptr i8, ptr %q, i64 %d
  %p = select i1 %c, ptr %a, ptr %a
  %r = select i1 %c, ptr %p, ptr %a
  %l = load i8, ptr %r
  ret i8 %l
}
define i8 @tgt(ptr noundef %a, ptr noundef %q) {
entry:
  %u = xor i8 undef, 1
  %c = trunc i8 %u to i1
  %ai = ptrtoint ptr %a to i64
  %qi = ptrtoint ptr %q to i64
  %d = sub i64 %ai, %qi
  %b = getelementptr i8, ptr %q, i64 %d
  %p = select i1 %c, ptr %a, ptr %b
  %r = select i1 %c, ptr %p, ptr %a
  %l = load i8, ptr %r
  ret i8 %l
}
