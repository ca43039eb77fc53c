; run: against-ptx
; The second call gets no argument.
; check: serves two calls
target triple = "nvptx64-nvidia-cuda"
declare void @g(i32)
define ptx_kernel void @k(ptr addrspace(1) %o, i32 %x)  {
call void @g(i32 1)
call void @g(i32 1)
ret void
}
