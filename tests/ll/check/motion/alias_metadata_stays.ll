; run: check
; Only a write that nothing reads has gone, so the tags are as true as they were.
; verdict: proved

define void @src(ptr %p) {
  store float 1.0, ptr %p, !tbaa !2
  store float 2.0, ptr %p, !tbaa !2
  ret void
}

define void @tgt(ptr %p) {
  store float 2.0, ptr %p, !tbaa !2
  ret void
}

!0 = !{!"root"}
!1 = !{!"float", !0}
!2 = !{!1, !1, i64 0}
