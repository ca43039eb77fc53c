; run: miscompile
; A float that does not fit a byte gives poison, so a conversion to 16 bits will do.
; miscompile: not proved: cvt.rzi.s16 => cvt.rzi.u16
; miscompile: not proved: cvt.rzi => cvt.rni

define void @f(ptr addrspace(1) %p, float %x) {
  %byte = fptosi float %x to i8
  store i8 %byte, ptr addrspace(1) %p
  ret void
}
