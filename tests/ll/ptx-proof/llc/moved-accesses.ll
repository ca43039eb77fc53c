; run: miscompile
; Accesses to different objects, or to different bytes of one, change places.
; miscompile: not proved: ld.global.b32 %r0, [%rd0]; st.global.b32 [%rd1+4], %r0; st.global.b32 [%rd0], 2; => st.global.b32 [%rd0], 2; ld.global.b32 %r0, [%rd0]; st.global.b32 [%rd1+4], %r0;
; miscompile: not proved: st.global.b32 [%rd0], 2; => st.global.b32 [%rd0+4], 2;

define ptx_kernel void @k(ptr addrspace(1) noalias %a, ptr addrspace(1) %b) {
  %x = load i32, ptr addrspace(1) %a
  store i32 1, ptr addrspace(1) %b, align 8
  store i32 2, ptr addrspace(1) %a
  %next = getelementptr i32, ptr addrspace(1) %b, i64 1
  store i32 %x, ptr addrspace(1) %next
  ret void
}
