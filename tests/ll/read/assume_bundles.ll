; run: opt --passes=
; `__builtin_assume_aligned` becomes a bundle. Losing an assumption is safe, and the function stays readable.
; check: call void @llvm.assume(i1 true)
; check-not: "align"
; check: ret void
define void @aligned(ptr %p) {
  call void @llvm.assume(i1 true) [ "align"(ptr %p, i64 16) ]
  ret void
}
