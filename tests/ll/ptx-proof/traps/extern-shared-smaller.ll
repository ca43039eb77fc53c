; run: against-ptx
; ptxas gives the array 4 bytes, and puts the next variable after them.
; check: is smaller

target triple = "nvptx64-nvidia-cuda"

@s = external addrspace(3) global [16 x i32]
@t = internal addrspace(3) global i32 undef

define ptx_kernel void @k(ptr addrspace(1) %o, i64 %a, i32 %x) {
  store volatile i32 1, ptr addrspace(3) @t, align 4
  store volatile i32 2, ptr addrspace(3) getelementptr (i8, ptr addrspace(3) @s, i64 4), align 4
  ret void
}
