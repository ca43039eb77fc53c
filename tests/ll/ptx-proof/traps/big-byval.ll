; run: against-ptx
; A huge parameter is refused before it is modelled.
; check: there is no model of a parameter of more than 64 KiB

define ptx_kernel void @f(ptr byval([1000000000 x i8]) align 4 %p) {
  store i8 1, ptr %p
  ret void
}
