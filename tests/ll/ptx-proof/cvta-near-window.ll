; run: miscompile
; An address that is far from a shared variable is outside the window.
; miscompile: unknown: cvta.shared.u64 %rd2, %rd1; => add.s64 %rd1, %rd1, 1073741824; cvta.shared.u64 %rd2, %rd1; sub.s64 %rd2, %rd2, 1073741824;

@s = addrspace(3) global i32 undef

define ptx_kernel void @k(ptr addrspace(1) %out) {
  store ptr addrspacecast (ptr addrspace(3) @s to ptr), ptr addrspace(1) %out
  ret void
}
