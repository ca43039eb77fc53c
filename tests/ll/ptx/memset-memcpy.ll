; run: opt --passes= --emit=ptx
; Runs of bytes move in the widest accesses that alignment allows, whatever the call itself states.
; `memmove` loads everything first, or else picks a direction.
; check: st.local.v4.b32 [$local0], {16843009, 16843009, 16843009, 16843009};
; check: st.local.b16 [$local0+16], 16843009;
; check: ld.b32 %r0, [%rd1];
; check: ld.b32 %r1, [%rd1+4];
; check: st.b32 [%rd0], %r0;
; check: setp.le.u64
; check: ld.u8
; check: ld.u8
define void @f(ptr %to, ptr %from, i64 %size) {
  %buffer = alloca [18 x i8], align 1
  call void @llvm.memset.p0.i64(ptr %buffer, i8 1, i64 18, i1 false)
  call void @llvm.memmove.p0.p0.i64(ptr align 8 %to, ptr align 4 %from, i64 8, i1 false)
  call void @llvm.memmove.p0.p0.i64(ptr %to, ptr %from, i64 %size, i1 false)
  store ptr %buffer, ptr %from
  ret void
}
