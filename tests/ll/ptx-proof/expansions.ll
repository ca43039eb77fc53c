; run: miscompile
; Operations that are loops in PTX.
; miscompile: refuted: atom.acquire.gpu.cas => atom.relaxed.gpu.cas
; miscompile: refuted: max.f32 => min.f32
; miscompile: unknown: setp.ne.u32 => setp.eq.u32
; miscompile: refuted: setp.ne.u64 => setp.eq.u64

define float @largest(ptr %p, float %x) {
  %old = atomicrmw fmax ptr %p, float %x syncscope("device") acquire
  ret float %old
}

define void @copy(ptr %to, ptr %from, i64 %n) {
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %to, ptr align 4 %from, i64 %n, i1 false)
  ret void
}

define void @clear(ptr %to) {
  call void @llvm.memset.p0.i64(ptr align 8 %to, i8 0, i64 1003, i1 false)
  ret void
}
