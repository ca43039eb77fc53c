; run: against-ptx
; A fill that comes after a write is a write.
; check: refuted

target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @k(ptr addrspace(1) %p, ptr addrspace(1) %q, i32 %a, i32 %b) {
entry:
  %s = alloca i32
  store i32 %a, ptr %s
  %x = load i32, ptr %s
  store i32 %x, ptr addrspace(1) %p
  ret void
}
