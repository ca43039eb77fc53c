; run: against-ptx
; ptxas moves only the low byte.
; check: unknown

target triple = "nvptx64-nvidia-cuda"
define ptx_kernel void @k(ptr addrspace(1) %p) {
  store i32 1000, ptr addrspace(1) %p
  ret void
}
