; run: against-ptx
; What `createpolicy` gives is opaque, and not any number that the PTX likes.
; check: unknown

target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @k(ptr addrspace(1) %p, i32 %x) {
  %y = call i64 asm "createpolicy.fractional.L2::evict_last.b64 $0, 1.0;", "=l"()
  store i64 %y, ptr addrspace(1) %p, align 8
  ret void
}
