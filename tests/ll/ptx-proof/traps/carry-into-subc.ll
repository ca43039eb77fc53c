; run: against-ptx
; `subc` takes a clear flag for a borrow.
; check: refuted

target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @k(ptr addrspace(1) %p, ptr addrspace(1) %q, i32 %a, i32 %b)  {
e:
%v = add i32 0, 0
store i32 %v, ptr addrspace(1) %p
ret void
}
