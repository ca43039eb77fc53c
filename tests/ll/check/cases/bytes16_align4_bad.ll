; expect: refuted
; One 16-byte load from an address that is only 4-aligned
target datalayout = "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @k(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %p = getelementptr inbounds i8, ptr addrspace(1) %in, i64 4
  %v = load <16 x i8>, ptr addrspace(1) %p, align 4
  store <16 x i8> %v, ptr addrspace(1) %out, align 16
  ret void
}
