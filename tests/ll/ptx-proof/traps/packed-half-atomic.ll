; run: against-ptx
; `f16x2` is atomic only for each half.
; check: is the operation on line

target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @k(ptr addrspace(1) %p, ptr addrspace(1) %q, i32 %a, i32 %b)  {
e:
%x = bitcast i32 %a to <2 x half>
%o = atomicrmw fadd ptr addrspace(1) %q, <2 x half> %x syncscope("device") monotonic
%v = bitcast <2 x half> %o to i32
store i32 %v, ptr addrspace(1) %p
ret void
}
