; run: opt --passes= --emit=ptx
; A texture variable has a handle, and no bytes to read.
; error: the address of the texture `@image`
@image = addrspace(1) global i64 0

define i64 @f() {
  %bits = load i64, ptr addrspace(1) @image
  ret i64 %bits
}

!nvvm.annotations = !{!0}
!0 = !{ptr addrspace(1) @image, !"texture", i32 1}
