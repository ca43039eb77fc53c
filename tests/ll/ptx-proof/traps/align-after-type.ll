; run: against-ptx
; ptxas lays the parameter out as if it had no `.align`.
; check: follows the type

target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @k(ptr addrspace(1) %p, i8 %c, [2 x i64] %s, i8 %x) {
  store i8 %x, ptr addrspace(1) %p, align 1
  ret void
}
