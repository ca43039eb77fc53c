; run: scripted
; A cast is reversible only where the pointer is in the space. These point to global memory, and not to shared.
define ptx_kernel void @through_shared(ptr %p) {
  %shared = addrspacecast ptr %p to ptr addrspace(3)
  %back = addrspacecast ptr addrspace(3) %shared to ptr
  store i32 1, ptr %p ; dropped: store i32 1, ptr %back
  ret void
}

define ptr @returned(ptr %p) {
  %local = addrspacecast ptr %p to ptr addrspace(5)
  %back = addrspacecast ptr addrspace(5) %local to ptr
  ret ptr %p ; dropped: ret ptr %back
}
