; run: against-ptx
; After the division, ptxas reads the lane for `%laneid`.
; check: hides a register of ptxas

target triple = "nvptx64-nvidia-cuda"
define ptx_kernel void @k(ptr addrspace(1) %p,i32 %b,i32 %a){
%d=udiv i32 100,%b
store volatile i32 %d,ptr addrspace(1) %p
store volatile i32 %a,ptr addrspace(1) %p
ret void}

