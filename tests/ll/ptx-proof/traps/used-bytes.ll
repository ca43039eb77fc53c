; run: against-ptx
; The pragma lets ptxas load fewer bytes.
; check: there is no model of this `.pragma`

define i32 @f(ptr addrspace(1) %p) {
  %v = load i32, ptr addrspace(1) %p
  ret i32 %v
}
