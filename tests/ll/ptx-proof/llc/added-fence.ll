; run: miscompile
; A fence before an atomic access only makes it stronger.
; miscompile: not proved: atom.release => atom.relaxed

define ptx_kernel void @k(ptr addrspace(1) %a, ptr addrspace(1) %b) {
  %old = atomicrmw add ptr addrspace(1) %a, i32 1 syncscope("device") release
  ret void
}
