; run: check
; The source uses the undef once, so its two lanes are equal.
; verdict: refuted | unknown
target triple = "nvptx64-nvidia-cuda"
declare i8 @llvm.vector.reduce.xor.v2i8(<2 x i8>)

define i8 @src() {
  %a = alloca i8
  %u = load i8, ptr %a
  %c = trunc i8 %u to i1
  %v = select i1 %c, <2 x i8> zeroinitializer, <2 x i8> <i8 1, i8 1>
  %r = call i8 @llvm.vector.reduce.xor.v2i8(<2 x i8> %v)
  ret i8 %r
}

define i8 @tgt() {
  %a = alloca i8
  %u = load i8, ptr %a
  %c = trunc i8 %u to i1
  %s = select i1 %c, i8 0, i8 1
  %t = select i1 %c, i8 0, i8 1
  %w = insertelement <2 x i8> poison, i8 %s, i32 0
  %v = insertelement <2 x i8> %w, i8 %t, i32 1
  %r = call i8 @llvm.vector.reduce.xor.v2i8(<2 x i8> %v)
  ret i8 %r
}
