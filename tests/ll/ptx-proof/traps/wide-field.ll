; run: against-ptx
; ptxas does not mask the position of a 64-bit field.
; check: it is not proved that

target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @k(ptr addrspace(1) %o, i64 %i, i32 %x) {
%m = and i32 %x, 255
 %z = zext i32 %m to i64
 %c = icmp ult i32 %m, 64
 %s = lshr i64 %i, %z
 %a = and i64 %s, 255
 %v = select i1 %c, i64 %a, i64 0
 store i64 %v, ptr addrspace(1) %o
ret void
}
