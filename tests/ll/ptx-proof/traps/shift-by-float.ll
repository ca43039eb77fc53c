; run: against-ptx
; ptxas converts a float that is the count of a 64-bit shift.
; check: holds a float

target triple = "nvptx64-nvidia-cuda"
define ptx_kernel void @k(ptr addrspace(1) %p, float %x) {
  %f = fadd float %x, %x
  %b = bitcast float %f to i32
  %s = zext i32 %b to i64
  %v = load i64, ptr addrspace(1) %p
  %r = shl i64 %v, %s
  store i64 %r, ptr addrspace(1) %p
  ret void
}
