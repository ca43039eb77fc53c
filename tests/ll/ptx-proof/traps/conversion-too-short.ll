; run: against-ptx
; A number of 17 bits does not fit a conversion to 16.
; check: refuted

define void @f(ptr addrspace(1) %p, float %x) {
  %wide = fptosi float %x to i17
  %byte = trunc i17 %wide to i8
  store i8 %byte, ptr addrspace(1) %p
  ret void
}
