; run: check
; verdict: refuted | unknown | bounded
; One use of the index cannot miss both lanes, and two can.
target triple = "nvptx64-nvidia-cuda"
declare void @llvm.lifetime.start.p0(ptr)
declare void @llvm.lifetime.end.p0(ptr)
declare void @free(ptr)
declare ptr @calloc(i64,i64)
declare ptr @malloc(i64)
declare void @ext()
declare ptr @mk() nofree
define i8 @src(i8 noundef %x, i8 noundef %y) {
entry:
  %u = xor i8 undef, 1
  %i = and i8 %u, 1
  %v0 = insertelement <2 x i8> poison, i8 %x, i32 0
  %v = insertelement <2 x i8> %v0, i8 %y, i32 1
  %r = extractelement <2 x i8> %v, i8 %i
  ret i8 %r
}
define i8 @tgt(i8 noundef %x, i8 noundef %y) {
entry:
  %u = xor i8 undef, 1
  %i = and i8 %u, 1
  %v0 = insertelement <2 x i8> poison, i8 %x, i32 0
  %v = insertelement <2 x i8> %v0, i8 %y, i32 1
  %w = zext i8 %i to i32
  %c0 = icmp eq i32 %w, 0
  %c1 = icmp eq i32 %w, 1
  %s = select i1 %c0, i8 %x, i8 poison
  %r = select i1 %c1, i8 %y, i8 %s
  ret i8 %r
}
