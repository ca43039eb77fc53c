; run: opt --passes= --emit=ptx
; With Triton's data layout, a pointer to shared memory has 32 bits.
; check: mov.u32 %r1, tile;
; check: mad.lo.s32 %r2, %r0, 4, %r1;
; check: st.shared.b32 [%r2], 1;
; check: cvt.u64.u32
; check: cvta.shared.u64
target datalayout = "e-p3:32:32-i64:64"
@tile = external addrspace(3) global [0 x i32]

define ptr @f(i32 %i) {
  %slot = getelementptr i32, ptr addrspace(3) @tile, i32 %i
  store i32 1, ptr addrspace(3) %slot
  %generic = addrspacecast ptr addrspace(3) %slot to ptr
  ret ptr %generic
}
