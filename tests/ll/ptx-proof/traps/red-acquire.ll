; run: against-ptx
; A reduction does not acquire, even before a fence.
; check: the `opaque.red.relaxed.sys.add.u32

define i32 @f(ptr %p, ptr %q) {
  %o = atomicrmw add ptr %p, i32 1 monotonic
  fence acquire
  %v = load i32, ptr %q
  ret i32 %v
}
