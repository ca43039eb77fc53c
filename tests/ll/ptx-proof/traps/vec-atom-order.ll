; run: against-ptx
; The elements of a vector are updated in no order.
; check: the `opaque.atom.release.sys.global.add.v2.f32

define void @f(ptr addrspace(1) %p, float %x) {
  %o = atomicrmw fadd ptr addrspace(1) %p, float %x release, align 8
  %q = getelementptr i8, ptr addrspace(1) %p, i64 4
  %u = atomicrmw fadd ptr addrspace(1) %q, float %x release
  ret void
}
