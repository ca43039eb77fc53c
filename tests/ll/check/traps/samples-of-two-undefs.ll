; run: check
; verdict: refuted | unknown | bounded
; Each use picks anew, so both operands of the last `and` may be true.
target triple = "nvptx64-nvidia-cuda"

define i1 @src() {
  ret i1 false
}

define i1 @tgt() {
  %y = xor i1 undef, true
  %z = xor i1 undef, true
  %p = icmp ugt i1 %y, %y
  %q = and i1 %z, %z
  %r = and i1 %p, %q
  ret i1 %r
}
