; run: against-ptx
; The directive changes how the function is called.
; check: has a directive with no model

target triple = "nvptx64-nvidia-cuda"
declare void @e()
define ptx_kernel void @k(ptr addrspace(1) %o, i64 %i, i32 %x) {
%v = load i32, ptr addrspace(1) %o
 call void @e()
 store i32 %v, ptr addrspace(1) %o
ret void
}
