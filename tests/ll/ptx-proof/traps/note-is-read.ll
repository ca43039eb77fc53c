; run: against-ptx
; A variable counts once it is read, whatever its name.
; check: llvm.global.annotations
target triple = "nvptx64-nvidia-cuda"
@llvm.global.annotations=internal addrspace(1) global i32 1
define ptx_kernel void @k(ptr addrspace(1) %o){
%v=load i32,ptr addrspace(1) @llvm.global.annotations
store i32 %v,ptr addrspace(1) %o
ret void
}
