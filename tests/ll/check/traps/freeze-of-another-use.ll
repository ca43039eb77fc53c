; run: check
; verdict: refuted | unknown | bounded
; The condition says nothing of what is frozen.
target triple = "nvptx64-nvidia-cuda"

define i8 @src() {
  %u = xor i8 undef, 1
  %m = and i8 %u, 0
  %f = freeze i8 %m
  %c = icmp eq i8 %u, 0
  %r = select i1 %c, i8 %f, i8 0
  ret i8 %r
}

define i8 @tgt() {
  %u = xor i8 undef, 1
  %m = and i8 %u, -1
  %f = freeze i8 %m
  %c = icmp eq i8 %u, 0
  %r = select i1 %c, i8 %f, i8 0
  ret i8 %r
}
