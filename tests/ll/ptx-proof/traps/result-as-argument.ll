; run: against-ptx
; A result does not outlive the next call.
; check: serves two calls
target triple = "nvptx64-nvidia-cuda"
declare void @g(i32)
declare void @h(i32)
declare i32 @r()
define ptx_kernel void @k(ptr addrspace(1) %o, i32 %x)  {
%v=call i32 @r()
call void @h(i32 2)
call void @g(i32 %v)
ret void
}
