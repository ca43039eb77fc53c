; run: check
; verdict: proved
; The two agree where the plain cast is not poison.

define i8 @src(half %x) {
  %r = fptosi half %x to i8
  ret i8 %r
}

define i8 @tgt(half %x) {
  %r = call i8 @llvm.fptosi.sat.i8.f16(half %x)
  ret i8 %r
}
