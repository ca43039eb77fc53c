; run: check
; %one uses the undef once, so its lanes are equal. %two uses it twice, and may be <0,1>.
; verdict: refuted | unknown
target triple = "nvptx64-nvidia-cuda"

define <2 x i8> @src() {
  %a = alloca i8
  %u = load i8, ptr %a
  %c = trunc i8 %u to i1
  %one = select i1 %c, <2 x i8> zeroinitializer, <2 x i8> <i8 1, i8 1>
  %s = select i1 %c, i8 0, i8 1
  %w = insertelement <2 x i8> poison, i8 %s, i32 0
  %two = insertelement <2 x i8> %w, i8 %s, i32 1
  ret <2 x i8> %one
}

define <2 x i8> @tgt() {
  %a = alloca i8
  %u = load i8, ptr %a
  %c = trunc i8 %u to i1
  %one = select i1 %c, <2 x i8> zeroinitializer, <2 x i8> <i8 1, i8 1>
  %s = select i1 %c, i8 0, i8 1
  %w = insertelement <2 x i8> poison, i8 %s, i32 0
  %two = insertelement <2 x i8> %w, i8 %s, i32 1
  ret <2 x i8> %two
}
