; run: check
; verdict: refuted | unknown
; The product lacks `contract`.
declare half @llvm.fma.f16(half, half, half)

define half @src(half %x, half %y, half %z) {
  %p = fmul half %x, %y
  %r = fadd contract half %p, %z
  ret half %r
}

define half @tgt(half %x, half %y, half %z) {
  %r = call half @llvm.fma.f16(half %x, half %y, half %z)
  ret half %r
}
