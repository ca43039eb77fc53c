; run: against-ptx
; ptxas forwards the stored address to its load, and then sees all accesses to the array.
; check: bytes of the stack that may be written on some paths only

target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @k(ptr addrspace(1) %p, ptr addrspace(1) %q, i32 %a, i32 %b) {
entry:
  %s = alloca i16
  store ptr %s, ptr addrspace(1) %p
  %t = load ptr, ptr addrspace(1) %p
  %c = icmp eq i32 %a, 0
  br i1 %c, label %set, label %join
set:
  %v = load volatile i16, ptr addrspace(1) %q
  store i16 %v, ptr %s
  br label %join
join:
  %i = load i16, ptr %t
  %x = zext i16 %i to i32
  store volatile i32 %x, ptr addrspace(1) %p
  ret void
}
