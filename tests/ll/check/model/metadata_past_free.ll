; run: check
; verdict: unknown | refuted
; With @c holding p, the source is defined; the target promises !dereferenceable of a block that it has just freed.
@c = external addrspace(4) constant ptr
declare void @free(ptr)
define ptr @src(ptr %p) {
  %q = load ptr, ptr addrspace(4) @c, !dereferenceable !0
  call void @free(ptr %p)
  ret ptr %q
}
define ptr @tgt(ptr %p) {
  call void @free(ptr %p)
  %q = load ptr, ptr addrspace(4) @c, !dereferenceable !0
  ret ptr %q
}
!0 = !{i64 4}
