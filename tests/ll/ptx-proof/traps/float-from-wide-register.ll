; run: against-ptx
; ptxas 12.9 converts the number.
; check: it is not proved that

target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @k(ptr addrspace(1) %o, i64 %i, i32 %x) {
%j = trunc i64 %i to i32
 store i32 %j, ptr addrspace(1) %o
ret void
}
