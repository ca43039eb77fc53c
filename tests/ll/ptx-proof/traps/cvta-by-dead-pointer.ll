; run: against-ptx
; A pointer that is poison out of bounds says nothing of another with its bits.
; check: it is not proved that

target triple = "nvptx64-nvidia-cuda"
@s = internal addrspace(3) global [64 x i8] undef, align 4
declare void @e()
define ptx_kernel void @k(ptr addrspace(1) %o, i64 %i, i32 %x) {
%d = getelementptr inbounds i8, ptr addrspacecast (ptr addrspace(3) @s to ptr), i64 %i
%p = getelementptr i8, ptr addrspacecast (ptr addrspace(3) @s to ptr), i64 %i
 store ptr %p, ptr addrspace(1) %o
ret void
}
