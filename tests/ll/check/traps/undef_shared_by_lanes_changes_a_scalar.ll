; run: check
; In the source %b is 0 or 3, so it always returns false. The target always returns true.
; verdict: refuted | unknown
target triple = "nvptx64-nvidia-cuda"

define i1 @src() {
  %v = select i1 undef, <2 x i1> <i1 true, i1 true>, <2 x i1> zeroinitializer
  %b = bitcast <2 x i1> %v to i2
  %r = icmp eq i2 %b, 1
  ret i1 %r
}

define i1 @tgt() {
  %b = bitcast <2 x i1> <i1 true, i1 false> to i2
  %r = icmp eq i2 %b, 1
  ret i1 %r
}
