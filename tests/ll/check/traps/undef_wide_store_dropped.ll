; run: check
; The source leaves two equal bytes. Each byte store uses the undef anew, so the target may leave 00 01.
; verdict: refuted | unknown
target triple = "nvptx64-nvidia-cuda"

define void @src(ptr %p) {
  %a = alloca i8
  %u = load i8, ptr %a
  %c = trunc i8 %u to i1
  %s = select i1 %c, i8 0, i8 1
  %p1 = getelementptr i8, ptr %p, i64 1
  store i8 %s, ptr %p
  store i8 %s, ptr %p1
  %w = select i1 %c, i16 0, i16 257
  store i16 %w, ptr %p, align 1
  ret void
}

define void @tgt(ptr %p) {
  %a = alloca i8
  %u = load i8, ptr %a
  %c = trunc i8 %u to i1
  %s = select i1 %c, i8 0, i8 1
  %p1 = getelementptr i8, ptr %p, i64 1
  store i8 %s, ptr %p
  store i8 %s, ptr %p1
  ret void
}
