; run: against-ptx
; ptxas gives each variable 4 bytes.
; check: 4 GiB or more

target triple = "nvptx64-nvidia-cuda"

@g = addrspace(1) global [64 x i32] zeroinitializer, align 4
@h = addrspace(1) global [64 x i32] zeroinitializer, align 4

define ptx_kernel void @k(ptr addrspace(1) %p, i32 %x) {
  store i32 1, ptr addrspace(1) getelementptr (i8, ptr addrspace(1) @g, i64 4), align 4
  store i32 2, ptr addrspace(1) @h, align 4
  ret void
}
