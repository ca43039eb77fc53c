; expect: proved
; Fma.rn.bf16 with -0 is a product.
target datalayout = "e-p3:32:32-p4:32:32-p5:32:32-i64:64-i128:128-v16:16-v32:32-n16:32:64"
define ptx_kernel void @k(ptr addrspace(1) %p, bfloat %a, bfloat %b) {
  %product = fmul bfloat %a, %b
  store bfloat %product, ptr addrspace(1) %p
  ret void
}
