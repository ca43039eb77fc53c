; run: against-ptx
; ptxas takes the literal for false.
; check: unknown

target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @k(ptr addrspace(1) %o, i32 %a, i32 %b, i64 %c)  {
%e = icmp eq i32 %a, 0
%v = select i1 %e, i32 7, i32 9
store i32 %v, ptr addrspace(1) %o
ret void
}
