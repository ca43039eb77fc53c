; run: check
; The source returns 0 or 0x0101. Each byte store uses the undef anew, so the target may return 0x0100.
; verdict: refuted | unknown
target triple = "nvptx64-nvidia-cuda"

define i16 @src() {
  %a = alloca i8
  %u = load i8, ptr %a
  %c = trunc i8 %u to i1
  %b = alloca i16
  %s = select i1 %c, i8 0, i8 1
  %b1 = getelementptr i8, ptr %b, i64 1
  store i8 %s, ptr %b
  store i8 %s, ptr %b1
  %w = select i1 %c, i16 0, i16 257
  ret i16 %w
}

define i16 @tgt() {
  %a = alloca i8
  %u = load i8, ptr %a
  %c = trunc i8 %u to i1
  %b = alloca i16
  %s = select i1 %c, i8 0, i8 1
  %b1 = getelementptr i8, ptr %b, i64 1
  store i8 %s, ptr %b
  store i8 %s, ptr %b1
  %w = load i16, ptr %b
  ret i16 %w
}
