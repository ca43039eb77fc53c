; run: against-ptx
; The access faults.
; check: misaligned
target triple = "nvptx64-nvidia-cuda"
define ptx_kernel void @k(ptr addrspace(1) %o,i64 %x){
%s=lshr i64 %x,8
%v=trunc i64 %s to i32
store i32 %v, ptr addrspace(1) %o
ret void}
