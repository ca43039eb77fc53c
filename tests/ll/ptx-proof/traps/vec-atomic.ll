; run: against-ptx
; A vector may tear.
; check: the `opaque.ld.relaxed.sys.v2.u32

define i64 @f(ptr %p) {
  %v = load atomic i64, ptr %p monotonic, align 8
  ret i64 %v
}
