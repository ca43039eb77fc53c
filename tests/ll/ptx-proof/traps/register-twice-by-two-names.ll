; run: against-ptx
; `%p1` and `%p01` are one register.
; check: writes one register twice

target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @k(ptr addrspace(1) %p, i32 %x) {
  %c = icmp ne i32 %x, 7
  %e = select i1 %c, i32 1, i32 2
  store i32 %e, ptr addrspace(1) %p, align 4
  ret void
}
