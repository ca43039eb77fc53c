; run: check
; Not even the function itself is proved to refine it.
; verdict: unknown
; check: there is no model of a length of more than 64 bits

define void @src(ptr %p, i128 %n) {
  call void @llvm.memset.p0.i128(ptr %p, i8 0, i128 %n, i1 false)
  ret void
}

define void @tgt(ptr %p, i128 %n) {
  call void @llvm.memset.p0.i128(ptr %p, i8 0, i128 %n, i1 false)
  ret void
}
