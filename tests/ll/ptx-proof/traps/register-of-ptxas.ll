; run: against-ptx
; ptxas expands `testp` with a register of this name, which hides the result.
; check: for a name of its own

target triple = "nvptx64-nvidia-cuda"
define ptx_kernel void @k(ptr addrspace(1) %p,float %a){
%d=call i1 asm "testp.normal.f32 $0, $1;","=b,f"(float %a)
%z=select i1 %d,i32 7,i32 9
store i32 %z,ptr addrspace(1) %p
ret void}