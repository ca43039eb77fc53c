; run: against-ptx
; The arrays add up to 8 GiB, which ptxas takes for 0.
; check: 2 GiB or more

target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @k(ptr addrspace(1) %p, i32 %x) {
  %a0 = alloca [32 x i8], align 8
  %a1 = alloca [32 x i8], align 8
  %a2 = alloca [32 x i8], align 8
  %a3 = alloca [32 x i8], align 8
  store volatile ptr %a0, ptr addrspace(1) %p, align 8
  store volatile ptr %a1, ptr addrspace(1) %p, align 8
  store volatile ptr %a2, ptr addrspace(1) %p, align 8
  store volatile ptr %a3, ptr addrspace(1) %p, align 8
  ret void
}
