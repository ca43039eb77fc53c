; run: against-ptx
; ptxas takes the greater.
; check: is repeated

target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @k(ptr addrspace(1) %p, i8 %c, [4 x i32] %s, i8 %x) {
  store i8 %x, ptr addrspace(1) %p, align 1
  ret void
}
