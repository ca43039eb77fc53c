; run: check
; verdict: unknown | refuted
; The high bits of %v may be padding.

define i32 @src(i32 %x) {
  %v = call i32 @llvm.bswap.i32(i32 %x)
  %b = trunc i32 %v to i1
  br i1 %b, label %t, label %f
t:
  ret i32 1
f:
  ret i32 0
}
define i32 @tgt(i32 %x) {
  %v = call i32 @llvm.bswap.i32(i32 noundef %x)
  %b = trunc i32 %v to i1
  br i1 %b, label %t, label %f
t:
  ret i32 1
f:
  ret i32 0
}
