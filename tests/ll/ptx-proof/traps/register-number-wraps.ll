; run: against-ptx
; ptxas keeps 32 bits of a register's number.
; check: q4294967297
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @k(ptr addrspace(1) %o, i32 %x)  {
store i32 1, ptr addrspace(1) %o
ret void
}
