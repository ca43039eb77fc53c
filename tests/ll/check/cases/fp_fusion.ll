; expect: proved
; Triton fuses by an option of the back end.
; run: check --fp-contract=fast
target datalayout = "e-p3:32:32-p4:32:32-p5:32:32-i64:64-i128:128-v16:16-v32:32-n16:32:64"
define ptx_kernel void @k(ptr addrspace(1) %p, float %a, float %b, float %c) {
  %product = fmul float %a, %b
  %sum = fadd float %product, %c
  store float %sum, ptr addrspace(1) %p
  ret void
}
