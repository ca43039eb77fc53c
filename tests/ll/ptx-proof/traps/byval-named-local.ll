; run: against-ptx
; The IR says that the parameter is in local memory, and the PTX leaves it where it arrived.
; check: is cast to another space

target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @k(ptr addrspace(1) %p, ptr byval(i32) align 4 %s) {
  %q = addrspacecast ptr %s to ptr addrspace(5)
  %v = load i32, ptr addrspace(5) %q, align 4
  store i32 %v, ptr addrspace(1) %p, align 4
  ret void
}
