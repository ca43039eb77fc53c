; run: miscompile
; %x is cast but never accessed, so it may be outside the window, and `cvta` need not give it back.
; miscompile: unknown: st.global.b64 [%rd0+8], %rd1; => cvta.shared.u64 %rd1, %rd1; cvta.to.shared.u64 %rd1, %rd1; st.global.b64 [%rd0+8], %rd1;

define ptx_kernel void @k(ptr addrspace(1) %out, i64 %x) {
  %p = inttoptr i64 %x to ptr addrspace(3)
  %g = addrspacecast ptr addrspace(3) %p to ptr
  store ptr %g, ptr addrspace(1) %out
  %next = getelementptr i64, ptr addrspace(1) %out, i64 1
  store i64 %x, ptr addrspace(1) %next
  ret void
}
