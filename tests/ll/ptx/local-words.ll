; run: opt --passes= --emit=ptx
; ptxas keeps a local array in registers only if every access to it is by words, so the double is two of those.
; check: st.local.v4.b32
; check: ld.local.v2.b32
; check: st.local.v2.b32
; check-not: local.b64
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
define ptx_kernel void @k(ptr %p, i32 %i) {
  %copy = alloca { double, i32, i32 }, align 16
  call void @llvm.memcpy.p0.p0.i64(ptr align 16 %copy, ptr align 16 %p, i64 16, i1 false)
  %at = getelementptr double, ptr %copy, i32 %i
  %old = load double, ptr %at, align 8
  %new = fadd double %old, 1.0
  store double %new, ptr %copy, align 8
  call void @llvm.memcpy.p0.p0.i64(ptr align 16 %p, ptr align 16 %copy, i64 16, i1 false)
  ret void
}
