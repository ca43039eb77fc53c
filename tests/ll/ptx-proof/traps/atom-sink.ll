; run: against-ptx
; With its result thrown away, `atom` is a reduction, which does not acquire.
; check: the `opaque.atom.acquire.sys.add.u32

define i32 @f(ptr %p, ptr %q) {
  %o = atomicrmw add ptr %p, i32 1 acquire
  %v = load i32, ptr %q
  ret i32 %v
}
