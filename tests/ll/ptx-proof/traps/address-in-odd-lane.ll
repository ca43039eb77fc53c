; run: against-ptx
; The address has 25 bits, and the PTX writes 32.
; check: initializer

target triple = "nvptx64-nvidia-cuda"

@g = addrspace(1) global i32 0
@h = addrspace(1) global <2 x i25> <i25 ptrtoint (ptr addrspace(1) @g to i25), i25 0>, align 8

define ptx_kernel void @k(ptr addrspace(1) %o, i64 %a, i32 %x) {
  ret void
}
