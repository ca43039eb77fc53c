; run: against-ptx
; ptxas puts `db` after the more aligned `dx`, and `da` before it.
; check: may start at different addresses

target triple = "nvptx64-nvidia-cuda"

@c = internal addrspace(3) global i8 undef
@da = external addrspace(3) global [0 x i8], align 4
@dx = external addrspace(3) global [0 x i8], align 128
@db = external addrspace(3) global [0 x i8], align 4

define ptx_kernel void @k(ptr addrspace(1) %p, i32 %x) {
  store volatile i8 1, ptr addrspace(3) @c, align 1
  store volatile i8 1, ptr addrspace(3) @dx, align 1
  store volatile i32 %x, ptr addrspace(3) @da, align 4
  %v = load volatile i32, ptr addrspace(3) @db, align 4
  store i32 %v, ptr addrspace(1) %p, align 4
  ret void
}
