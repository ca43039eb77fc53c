; run: opt --passes=
; Source code given by mistake is refused at its first word.
; error: not-llvm.ll:5:1
; error: expected LLVM IR
__global__ void k(int *p) { *p = 1; }
