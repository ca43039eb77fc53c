; run: against-ptx
; To store a register that is never set does not write the slot.
; check: a register that is set on some paths only

target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @k(ptr addrspace(1) %p, ptr addrspace(1) %q, i32 %a, i32 %b) {
entry:
  %s = alloca i16
  store i16 undef, ptr %s
  %c = icmp eq i32 %a, 0
  br i1 %c, label %set, label %join
set:
  %v = load volatile i16, ptr addrspace(1) %q
  store i16 %v, ptr %s
  br label %join
join:
  %i = load i16, ptr %s
  %x = zext i16 %i to i32
  store volatile i32 %x, ptr addrspace(1) %p
  ret void
}
