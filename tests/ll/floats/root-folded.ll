; run: check
; verdict: proved
; The square root is correctly rounded.
declare half @llvm.sqrt.f16(half)

define half @src() {
  %r = call half @llvm.sqrt.f16(half 2.0)
  ret half %r
}

define half @tgt() {
  ret half 0xH3DA8
}
