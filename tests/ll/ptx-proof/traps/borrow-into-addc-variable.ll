; run: against-ptx
; ptxas keeps the complement of a borrow.
; check: refuted

target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @k(ptr addrspace(1) %p, ptr addrspace(1) %q, i32 %a, i32 %b)  {
e:
%c = icmp ult i32 %a, %b
%v = zext i1 %c to i32
store i32 %v, ptr addrspace(1) %p
ret void
}
