; run: against-ptx
; A `.texref` takes no room among the parameters.
; check: unknown

target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @k(ptr addrspace(1) %p, i8 %c, i64 %s, i8 %x) {
  store i8 %x, ptr addrspace(1) %p, align 1
  ret void
}
