; run: check
; The source returns 0 or 0x0101. %two uses the undef twice, so the target may return 0x0100.
; verdict: refuted | unknown
target triple = "nvptx64-nvidia-cuda"

define i16 @src() {
  %a = alloca i8
  %u = load i8, ptr %a
  %c = trunc i8 %u to i1
  %one = select i1 %c, <2 x i8> zeroinitializer, <2 x i8> <i8 1, i8 1>
  %s = select i1 %c, i8 0, i8 1
  %w = insertelement <2 x i8> poison, i8 %s, i32 0
  %two = insertelement <2 x i8> %w, i8 %s, i32 1
  %r = bitcast <2 x i8> %one to i16
  ret i16 %r
}

define i16 @tgt() {
  %a = alloca i8
  %u = load i8, ptr %a
  %c = trunc i8 %u to i1
  %one = select i1 %c, <2 x i8> zeroinitializer, <2 x i8> <i8 1, i8 1>
  %s = select i1 %c, i8 0, i8 1
  %w = insertelement <2 x i8> poison, i8 %s, i32 0
  %two = insertelement <2 x i8> %w, i8 %s, i32 1
  %r = bitcast <2 x i8> %two to i16
  ret i16 %r
}
