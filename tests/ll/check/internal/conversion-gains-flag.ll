; run: check
; verdict: refuted | unknown
; The target may give -0.

define float @f(i32 %x) {
%r = call  float @llvm.nvvm.i2f.rn(i32 %x)
ret float %r
}

