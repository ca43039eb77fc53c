; run: check
; verdict: refuted
; The input is shrunk to the first that tells the two apart.
; check: the source returns true, and the target returns false
; check: line
; check: inputs: %x = 100
define i1 @src(i32 %x) {
  %r = icmp ule i32 %x, 100
  ret i1 %r
}
define i1 @tgt(i32 %x) {
  %r = icmp ult i32 %x, 100
  ret i1 %r
}
