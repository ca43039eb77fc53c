; run: against-ptx
; `.ptr` promises a state space.
; check: @f has a `.ptr` that the IR does not promise

define ptx_kernel void @f(ptr %q) {
  store i32 1, ptr %q
  ret void
}
