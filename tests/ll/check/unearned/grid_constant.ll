; run: check
; verdict: unknown | proved
; A byval parameter is dereferenceable, so the unused load is safe.
declare void @g(ptr)
define ptx_kernel void @src(ptr byval(i32) align 4 "nvvm.grid_constant" %p) {
  call void @g(ptr %p)
  ret void
}
define ptx_kernel void @tgt(ptr byval(i32) align 4 "nvvm.grid_constant" %p) {
  %v = load i32, ptr %p
  call void @g(ptr %p)
  ret void
}
