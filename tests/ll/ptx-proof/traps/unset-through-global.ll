; run: against-ptx
; ptxas forwards the store to the load, and drops the extension.
; check: a register that is set on some paths only

target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @k(ptr addrspace(1) %p, ptr addrspace(1) %q, i32 %a, i32 %b) {
entry:
  %c = icmp eq i32 %a, 0
  br i1 %c, label %set, label %join
set:
  %v = load volatile i16, ptr addrspace(1) %q
  br label %join
join:
  %i = phi i16 [undef, %entry], [%v, %set]
  store i16 %i, ptr addrspace(1) %p
  %l = load i16, ptr addrspace(1) %p
  %x = zext i16 %l to i32
  store volatile i32 %x, ptr addrspace(1) %q
  ret void
}
