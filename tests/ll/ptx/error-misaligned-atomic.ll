; run: opt --passes= --emit=ptx
; Splitting an atomic access would make it two.
; error: an atomic access to 64 bits with `align 4`
define i64 @f(ptr %p) {
  %x = load atomic i64, ptr %p monotonic, align 4
  ret i64 %x
}
