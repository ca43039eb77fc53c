; run: against-ptx
; Which of the two writes comes last is not defined.
; check: one register twice
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @k(ptr addrspace(1) %o, i32 %x)  {
store i32 2, ptr addrspace(1) %o
ret void
}
