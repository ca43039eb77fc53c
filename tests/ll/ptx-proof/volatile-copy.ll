; run: opt -O0 --emit=ptx
; A volatile copy is proved in many pieces, and where one side is less aligned than the other.
; check: long(
; check-not: st.volatile
; check: ld.volatile.b32 %r11
; check: uneven(
; check: st.volatile.b8

declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)

define void @long(ptr %p, ptr %q) {
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %p, ptr align 4 %q, i64 48, i1 true)
  ret void
}

define void @uneven(ptr %p, ptr %q) {
  call void @llvm.memcpy.p0.p0.i64(ptr align 16 %p, ptr align 1 %q, i64 4, i1 true)
  ret void
}
