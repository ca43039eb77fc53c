; run: opt -O3 --emit=ptx --arch=sm_90
; .sys with .b128 needs PTX 8.4.
; check: .version 8.4
target triple = "nvptx64-nvidia-cuda"
define ptx_kernel void @k(ptr %p, ptr %q, i128 %v) {
  %x = atomicrmw xchg ptr %p, i128 %v monotonic, align 16
  store i128 %x, ptr %q
  ret void
}
