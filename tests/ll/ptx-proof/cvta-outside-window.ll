; run: miscompile
; `cvta` of an address outside the window is undefined, so it does not give back what went in.
; On the other path %x is no address.
; miscompile: unknown: st.global.b64 [%rd0], %rd1; => cvta.shared.u64 %rd1, %rd1; cvta.to.shared.u64 %rd1, %rd1; st.global.b64 [%rd0], %rd1;

define ptx_kernel void @k(ptr addrspace(1) %out, i64 %x, i32 %n) {
entry:
  %c = icmp eq i32 %n, 0
  br i1 %c, label %address, label %number
address:
  %p = inttoptr i64 %x to ptr addrspace(3)
  store i32 1, ptr addrspace(3) %p
  ret void
number:
  store i64 %x, ptr addrspace(1) %out
  ret void
}
