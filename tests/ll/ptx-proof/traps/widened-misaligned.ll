; run: against-ptx
; The wide read needs more alignment than the IR has.
; check: refuted

define ptx_kernel void @k(ptr addrspace(1) %a, ptr addrspace(1) %b) {
  %v = load <3 x i32>, ptr addrspace(1) %a, align 4
  %x = extractelement <3 x i32> %v, i32 2
  store i32 %x, ptr addrspace(1) %b
  ret void
}
