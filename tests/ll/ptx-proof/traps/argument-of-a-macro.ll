; run: against-ptx
; ptxas declares this register around the operands of a `dp4a`.
; check: hides a register of ptxas

target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @k(ptr addrspace(1) %p, i32 %a) {
  store i32 %a, ptr addrspace(1) %p
  ret void
}
