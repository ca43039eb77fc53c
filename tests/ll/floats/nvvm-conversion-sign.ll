; run: check
; verdict: refuted | unknown
; The source takes the number as unsigned.

define float @src(i32 %x) {
  %r = call float @llvm.nvvm.ui2f.rn(i32 %x)
  ret float %r
}

define float @tgt(i32 %x) {
  %r = sitofp i32 %x to float
  ret float %r
}
