; run: miscompile
; The thread may never get past the barrier, so the access after it does not show that %x is in the window.
; miscompile: unknown: st.global.b64 [%rd0], %rd1; => cvta.shared.u64 %rd1, %rd1; cvta.to.shared.u64 %rd1, %rd1; st.global.b64 [%rd0], %rd1;

define ptx_kernel void @k(ptr addrspace(1) %out, i64 %x) {
  store i64 %x, ptr addrspace(1) %out
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  %p = inttoptr i64 %x to ptr addrspace(3)
  store i32 0, ptr addrspace(3) %p
  ret void
}
