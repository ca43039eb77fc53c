; run: against-ptx
; ptxas would call the uncalled function for the division.
; check: for a name of its own

target triple = "nvptx64-nvidia-cuda"
define ptx_kernel void @k(ptr addrspace(1) %p, ptr addrspace(1) %q, i32 %a, i32 %b)  {
e:
%x = load volatile i64, ptr addrspace(1) %q
%y = load volatile i64, ptr addrspace(1) %q
%z = sdiv i64 %x, %y
store volatile i64 %z, ptr addrspace(1) %p

ret void
}

