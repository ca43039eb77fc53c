; run: against-ptx
; This sum is even, whatever the register holds.
; check: a register that is set on some paths only

target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @k(ptr addrspace(1) %p, ptr addrspace(1) %q, i32 %a, i32 %b) {
entry:
  %c = icmp eq i32 %a, 0
  br i1 %c, label %set, label %join
set:
  %w = load volatile i8, ptr addrspace(1) %q
  %v = zext i8 %w to i32
  br label %join
join:
  %i = phi i32 [undef, %entry], [%v, %set]
  %x = shl i32 %i, 1
  store i32 %x, ptr addrspace(1) %p
  ret void
}
