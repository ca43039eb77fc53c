; run: against-ptx
; `atom` is only for global and shared memory.
; check: may or may not be to the stack

target triple = "nvptx64-nvidia-cuda"
define ptx_kernel void @k(ptr %out, i32 %n) {
  %own = alloca i32, align 4
  store i32 5, ptr %own
  %c = icmp eq i32 %n, 0
  %p = select i1 %c, ptr %own, ptr %out
  %old = atomicrmw add ptr %p, i32 1 syncscope("device") monotonic
  %v = load i32, ptr %own
  store i32 %v, ptr %out
  ret void
}
