; run: against-ptx
; ptxas does not widen a single-precision literal.
; check: this constant does not suit the type

@g = addrspace(1) global double 1.0

define ptr addrspace(1) @f() {
  ret ptr addrspace(1) @g
}
