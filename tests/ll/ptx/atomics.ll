; run: opt --passes= --emit=ptx
; Orderings and scopes survive, and `seq_cst` is a fence before the access.
; warning: --atomics=cuda
; check: fence.sc.sys;
; check: atom.acquire.sys.global.add.u32
; check: atom.release.cta.global.max.u64
; check: atom.relaxed.gpu.global.add.f32
; check: atom.acq_rel.sys.global.cas.b32
; check: ld.acquire.gpu.global.b32
; check: fence.sc.cta;
; check: st.release.cta.global.b32
; check: fence.acq_rel.gpu;
define void @f(ptr addrspace(1) %p) {
  atomicrmw add ptr addrspace(1) %p, i32 1 seq_cst
  atomicrmw umax ptr addrspace(1) %p, i64 1 syncscope("block") release
  atomicrmw fadd ptr addrspace(1) %p, float 1.0 syncscope("device") monotonic
  cmpxchg ptr addrspace(1) %p, i32 0, i32 1 release acquire
  %x = load atomic i32, ptr addrspace(1) %p syncscope("device") acquire, align 4
  store atomic i32 %x, ptr addrspace(1) %p syncscope("block") seq_cst, align 4
  fence syncscope("device") acquire
  ret void
}
