; run: check
; verdict: refuted | unknown
; The sum is fused or not, for all its uses.
declare half @llvm.fma.f16(half, half, half)
declare void @use(half)

define half @src(half %x, half %y, half %z) {
  %p = fmul contract half %x, %y
  %r = fadd contract half %p, %z
  call void @use(half %r)
  ret half %r
}

define half @tgt(half %x, half %y, half %z) {
  %p = fmul half %x, %y
  %s = fadd half %p, %z
  call void @use(half %s)
  %r = call half @llvm.fma.f16(half %x, half %y, half %z)
  ret half %r
}
