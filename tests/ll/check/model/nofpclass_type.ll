; run: check
; verdict: unknown | refuted
; x = 0x7E00 is a finite bfloat and a half NaN: the source returns a NaN, the target poison.
define half @src(bfloat noundef nofpclass(nan) %x) {
  %h = bitcast bfloat %x to half
  %r = call half @llvm.fabs.f16(half %h)
  ret half %r
}
define half @tgt(bfloat noundef nofpclass(nan) %x) {
  %h = bitcast bfloat %x to half
  %r = call half @llvm.fabs.f16(half nofpclass(nan) %h)
  ret half %r
}
