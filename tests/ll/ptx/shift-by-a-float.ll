; run: opt --passes= --emit=ptx
; ptxas would convert the count if a float instruction had written its register.
; check: add.rn.f32
; check: mov.b32
; check: shl.b64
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
