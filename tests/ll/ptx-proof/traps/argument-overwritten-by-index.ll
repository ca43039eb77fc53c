; run: against-ptx
; ptxas does not merge stores that overlap.
; check: `.param`
target triple = "nvptx64-nvidia-cuda"
declare void @g(i32)
declare void @h(i32)
declare i32 @r()
declare void @ga([2 x i32])
declare [2 x i32] @ra()
define ptx_kernel void @k(ptr addrspace(1) %o,i32 %x){
call void @ga([2 x i32] [i32 196609,i32 2])
ret void
}
