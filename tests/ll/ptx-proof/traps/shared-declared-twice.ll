; run: against-ptx
; ptxas keeps the size.
; check: another size
target triple = "nvptx64-nvidia-cuda"
@s=internal addrspace(3) global i32 undef
@g=external addrspace(3) global [0 x i8],align 16
define ptx_kernel void @k(){store volatile i32 2,ptr addrspace(3) @s
store volatile i32 1,ptr addrspace(3) getelementptr(i8,ptr addrspace(3) @g,i64 16)
ret void}
