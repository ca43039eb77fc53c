; run: against-ptx
; Two variables cannot be one.
; check: refuted

target triple = "nvptx64-nvidia-cuda"
@g=addrspace(1) global i32 0
@"\01g"=addrspace(1) global i32 0
define ptx_kernel void @k(ptr addrspace(1) %o, i32 %a, i32 %b, i64 %c)  {
store i32 1, ptr addrspace(1) @g
store i32 2, ptr addrspace(1) @"\01g"
%v=load i32, ptr addrspace(1) @g
store i32 %v, ptr addrspace(1) %o
ret void
}
