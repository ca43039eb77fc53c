; run: miscompile
; miscompile: refuted: atom.acq_rel.gpu => atom.acq_rel.cta
; miscompile: refuted: atom.acq_rel.gpu => atom.relaxed.gpu
; miscompile: proved: atom.acq_rel.gpu => atom.acq_rel.sys
; miscompile: refuted: st.release.sys => st.release.gpu
; miscompile: unknown: fence.sc.sys; => ret;
; miscompile: refuted: fence.sc.sys => fence.acq_rel.sys

define i32 @ticket(ptr %p) {
  %old = atomicrmw add ptr %p, i32 1 syncscope("device") acq_rel
  ret i32 %old
}

define void @publish(ptr %p) {
  store atomic i32 1, ptr %p release, align 4
  ret void
}

define i32 @observe(ptr %p) {
  %x = load atomic i32, ptr %p seq_cst, align 4
  ret i32 %x
}
