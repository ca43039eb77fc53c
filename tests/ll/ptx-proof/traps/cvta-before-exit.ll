; run: against-ptx
; The access that would show the pointer to be in its window may never come.
; check: it is not proved that

target triple = "nvptx64-nvidia-cuda"
@s = internal addrspace(3) global [64 x i8] undef, align 4
declare void @e()
define ptx_kernel void @k(ptr addrspace(1) %o, i64 %i, i32 %x) {
%p = getelementptr i8, ptr addrspacecast (ptr addrspace(3) @s to ptr), i64 %i
 store ptr %p, ptr addrspace(1) %o
call void @e()
 store i8 0, ptr %p
ret void
}
