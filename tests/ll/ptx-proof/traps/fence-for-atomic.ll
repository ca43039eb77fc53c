; run: against-ptx
; The fence does not stand for the access.
; check: it is not proved that the IR returns after doing the same

define ptx_kernel void @k(ptr addrspace(1) %a, ptr addrspace(1) %b) {
  %old = atomicrmw add ptr addrspace(1) %a, i32 1 syncscope("device") release
  ret void
}
