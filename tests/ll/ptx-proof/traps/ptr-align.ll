; run: against-ptx
; `.ptr` promises an alignment.
; check: @f has a `.ptr` that the IR does not promise

define ptx_kernel void @f(ptr addrspace(1) %q) {
  store i32 1, ptr addrspace(1) %q
  %b = getelementptr i8, ptr addrspace(1) %q, i64 4
  store i32 2, ptr addrspace(1) %b
  ret void
}
