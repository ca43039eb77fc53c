; run: miscompile
; An access of no bytes does not show that %x is in the window.
; miscompile: unknown: st.global.b64 [%rd0], %rd1; => cvta.shared.u64 %rd1, %rd1; cvta.to.shared.u64 %rd1, %rd1; st.global.b64 [%rd0], %rd1;

define ptx_kernel void @k(ptr addrspace(1) %out, i64 %x) {
  %p = inttoptr i64 %x to ptr addrspace(3)
  call void @llvm.memset.p3.i64(ptr addrspace(3) %p, i8 0, i64 0, i1 false)
  store i64 %x, ptr addrspace(1) %out
  ret void
}
