; run: against-ptx
; Code for sm_13 flushes denormals with no `.ftz`, on any GPU.
; check: targets before sm_20

define ptx_kernel void @k(ptr addrspace(1) %p, float %x) {
  %twice = fadd float %x, %x
  store float %twice, ptr addrspace(1) %p
  ret void
}
