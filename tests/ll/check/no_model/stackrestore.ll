; run: check
; Not even the function itself is proved to refine it.
; verdict: unknown
; check: there is no model of llvm.stackrestore

define void @src(ptr %p) {
  call void @llvm.stackrestore.p0(ptr %p)
  ret void
}

define void @tgt(ptr %p) {
  call void @llvm.stackrestore.p0(ptr %p)
  ret void
}
