; run: against-ptx
; ptxas puts this array at 1,024.
; check: more than ptxas aligns

target triple = "nvptx64-nvidia-cuda"
@s = internal addrspace(3) global [512 x i32] undef, align 2048
define ptx_kernel void @k(ptr addrspace(1) %out, i64 %i) {
  store i32 1, ptr addrspace(3) @s, align 4
  %offset = and i64 %i, 2044
  %at = getelementptr inbounds i8, ptr addrspace(3) @s, i64 %offset
  store i32 2, ptr addrspace(3) %at, align 4
  %v = load i32, ptr addrspace(3) @s, align 4
  store i32 %v, ptr addrspace(1) %out, align 4
  ret void
}
