; run: against-ptx
; PTX has one variable for all threads.
; check: is `thread_local`

target triple = "nvptx64-nvidia-cuda"
@s = thread_local addrspace(1) global [64 x i8] zeroinitializer, align 4
define ptx_kernel void @k(ptr addrspace(1) %o, i64 %i, i32 %x) {
store i32 1, ptr addrspace(1) @s
ret void
}
