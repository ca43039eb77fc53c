; run: miscompile
; The host binds a texture by its kind, and a plain variable has an address and no handle.
; miscompile: unknown: .texref image => .surfref image
; miscompile: unknown: .texref image => .u64 image
; miscompile: unknown: .u64 count => .texref count
@image = addrspace(1) global i64 0, align 8
@count = addrspace(1) global i64 0, align 8

define ptx_kernel void @handle(ptr addrspace(1) %out) {
  %handle = call i64 @llvm.nvvm.texsurf.handle.internal.p1(ptr addrspace(1) @image)
  store i64 %handle, ptr addrspace(1) %out
  ret void
}

!nvvm.annotations = !{!0}
!0 = !{ptr addrspace(1) @image, !"texture", i32 1}
