; run: against-ptx
; ptxas raises the alignment to that of the elements.
; check: follows the type

target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @k(ptr addrspace(1) %p, i8 %c, [4 x i32] %s, i8 %x) {
  store i8 %x, ptr addrspace(1) %p, align 1
  ret void
}
