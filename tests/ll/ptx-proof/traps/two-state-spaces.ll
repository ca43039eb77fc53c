; run: against-ptx
; ptxas takes the first.
; check: another state space
target triple = "nvptx64-nvidia-cuda"
@v=addrspace(1) global i32 1
define ptx_kernel void @k(ptr addrspace(1) %o){
store i32 5,ptr addrspace(1) @v
ret void
}
