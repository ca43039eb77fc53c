; run: check
; The tag was true of %p. Nothing says that %q holds a float.
; verdict: refuted | unknown

define void @src(ptr %p, ptr dereferenceable(4) align 4 %q) {
  %v = load float, ptr %p, !tbaa !2
  ret void
}

define void @tgt(ptr %p, ptr dereferenceable(4) align 4 %q) {
  %v = load float, ptr %q, !tbaa !2
  ret void
}

!0 = !{!"root"}
!1 = !{!"float", !0}
!2 = !{!1, !1, i64 0}
