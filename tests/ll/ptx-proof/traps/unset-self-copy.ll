; run: against-ptx
; ptxas deletes the `or`, and then the mask.
; check: a register that is set on some paths only

target triple = "nvptx64-nvidia-cuda"
define ptx_kernel void @k(ptr addrspace(1) %p, ptr addrspace(1) %q, i32 %a) {
e:
  %c = icmp eq i32 %a, 0
  br i1 %c, label %t, label %o
t:
  %w = load volatile i8, ptr addrspace(1) %q
  %v = zext i8 %w to i32
  br label %o
o:
  %i = phi i32 [undef, %e], [%v, %t]
  %f = and i32 %i, 255
  store volatile i32 %f, ptr addrspace(1) %p
  ret void
}
