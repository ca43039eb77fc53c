; run: against-ptx
; The host reaches a managed variable directly.
; check: @g is managed on one side only

@g = addrspace(1) global i32 5

define ptr addrspace(1) @f() {
  ret ptr addrspace(1) @g
}
!nvvm.annotations = !{!0}
!0 = !{ptr addrspace(1) @g, !"managed", i32 1}
