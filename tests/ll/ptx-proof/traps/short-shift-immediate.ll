; run: against-ptx
; ptxas shifts by 1.
; check: unknown

target triple = "nvptx64-nvidia-cuda"
define ptx_kernel void @k(ptr addrspace(1) %p) {
  %v = load volatile i16, ptr addrspace(1) %p
  store i16 0, ptr addrspace(1) %p
  ret void
}
