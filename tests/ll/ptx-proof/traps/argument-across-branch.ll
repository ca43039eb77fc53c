; run: against-ptx
; ptxas takes the last store to an argument in the text, whichever ran.
; check: `.param` that
target triple = "nvptx64-nvidia-cuda"
@out=addrspace(1) global i32 0
define internal void @g(i32 %a) noinline {
store i32 %a, ptr addrspace(1) @out
ret void}
define ptx_kernel void @k(i32 %x){
%c=icmp eq i32 %x,0
%v=select i1 %c,i32 2,i32 1
call void @g(i32 %v)
ret void}
