; run: check --atomics=cuda
; verdict: unknown
; The update may be meant for the device alone, or may not.

define ptx_kernel void @k(ptr addrspace(1) %p) "target-cpu"="sm_80" {
  %old = atomicrmw add ptr addrspace(1) %p, i64 1 monotonic
  ret void
}
