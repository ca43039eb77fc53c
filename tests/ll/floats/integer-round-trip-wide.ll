; run: check
; verdict: refuted | unknown
; A float does not hold each 32-bit integer.

define i32 @src(i32 %x) {
  %f = uitofp i32 %x to float
  %r = fptoui float %f to i32
  ret i32 %r
}

define i32 @tgt(i32 %x) {
  ret i32 %x
}
