; run: check
; verdict: proved
; A half holds each 8-bit integer exactly.

define i32 @src(i8 %x) {
  %f = sitofp i8 %x to half
  %r = fptosi half %f to i32
  ret i32 %r
}

define i32 @tgt(i8 %x) {
  %r = sext i8 %x to i32
  ret i32 %r
}
