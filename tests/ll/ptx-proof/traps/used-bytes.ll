; run: against-ptx
; The pragma lets ptxas load fewer bytes.
; check: it is not proved that the same value is returned

define i32 @f(ptr addrspace(1) %p) {
  %v = load i32, ptr addrspace(1) %p
  ret i32 %v
}
