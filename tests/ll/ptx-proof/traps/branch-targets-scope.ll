; run: against-ptx
; The labels of a list are those in scope where it is declared.
; check: refuted
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @k(ptr addrspace(1) %o, i32 %x)  {
store i32 1, ptr addrspace(1) %o
ret void
}
