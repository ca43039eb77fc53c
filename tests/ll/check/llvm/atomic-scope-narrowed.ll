; expect: refuted
; llc 22 gives an update of system scope no `.sys`, so it is not atomic to the host or to another GPU.

define ptx_kernel void @k(ptr addrspace(1) %p) "target-cpu"="sm_80" {
  %old = atomicrmw add ptr addrspace(1) %p, i64 1 monotonic
  ret void
}
