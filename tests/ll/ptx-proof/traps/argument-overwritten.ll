; run: against-ptx
; ptxas does not merge stores that overlap.
; check: written twice
target triple = "nvptx64-nvidia-cuda"
declare void @g([2 x i32])
declare void @h([2 x i32])
declare [2 x i32] @r()
define ptx_kernel void @k(ptr addrspace(1) %o, i32 %x)  {
call void @g([2 x i32] [i32 196609,i32 2])
ret void
}
