; run: against-ptx
; ptxas fuses the two, though both have `.rn`.
; check: unknown

target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @k(ptr addrspace(1) %o, i32 %a, i32 %b, i64 %c)  {
%x=load <2 x float>,ptr addrspace(1) %o
%q=getelementptr <2 x float>,ptr addrspace(1) %o,i64 1
%y=load <2 x float>,ptr addrspace(1) %q
%m=fmul <2 x float> %x,%y
%z=fadd <2 x float> %m,%y
store <2 x float> %z, ptr addrspace(1) %o
ret void
}
