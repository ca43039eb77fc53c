; run: check
; verdict: refuted | unknown | bounded
; The condition and the sum each pick the `undef` anew.
target triple = "nvptx64-nvidia-cuda"

define i8 @src() {
  %a = alloca i8
  %u = load i8, ptr %a
  %p = add i8 %u, 1
  %c = icmp ne i8 %u, -1
  %r = select i1 %c, i8 %p, i8 0
  %z = and i8 %r, 0
  ret i8 %z
}

define i8 @tgt() {
  %a = alloca i8
  %u = load i8, ptr %a
  %p = add nuw i8 %u, 1
  %c = icmp ne i8 %u, -1
  %r = select i1 %c, i8 %p, i8 0
  %z = and i8 %r, 0
  ret i8 %z
}
