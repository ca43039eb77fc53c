; run: opt --passes= --emit=ptx
; A `byval` parameter is read where it lies. One that is written needs a copy.
; check: .version 7.7
; check: .entry reads(
; check-not: .local
; check: mad.wide.s32
; check: ld.param.b32
; check: .entry writes(
; check: .local .align 16 .b8 $local0[16];
; check: ld.param.v4.b32
; check: st.local.v4.b32 [$local0],
; check: st.local.b32 [$local0], 1;
; check: .entry grid_constant(
; check-not: .local
; check: cvta.param.u64
define ptx_kernel void @reads(ptr byval([4 x i32]) align 16 %table, i32 %i, ptr %out) {
  %slot = getelementptr i32, ptr %table, i32 %i
  %x = load i32, ptr %slot
  store i32 %x, ptr %out
  ret void
}

define ptx_kernel void @writes(ptr byval([4 x i32]) align 16 %table, i32 %i) {
  store i32 1, ptr %table
  %slot = getelementptr i32, ptr %table, i32 %i
  store i32 2, ptr %slot
  ret void
}

define ptx_kernel void @grid_constant(ptr byval([4 x i32]) "nvvm.grid_constant" %table, ptr %out) {
  store ptr %table, ptr %out
  ret void
}
