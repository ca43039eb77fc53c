; run: against-ptx
; ptxas adds the displacement in 32 bits.
; check: a displacement that may leave

target triple = "nvptx64-nvidia-cuda"
@s = internal addrspace(3) global [64 x i8] undef, align 4
declare void @e()
define ptx_kernel void @k(ptr addrspace(1) %o, i64 %i, i32 %x) {
store ptr addrspace(3) getelementptr (i8, ptr addrspace(3) @s, i64 -2000), ptr addrspace(1) %o
ret void
}
