; run: check
; A field that does not fit the copy lends its tag to nothing.
; verdict: refuted | unknown | bounded
target triple = "nvptx64-nvidia-cuda"
!0 = !{!"root"}
!1 = !{!"char", !0, i64 0}
!2 = !{!"int", !1, i64 0}
!3 = !{!"float", !1, i64 0}
!4 = !{!2,!2,i64 0}
!5 = !{!3,!3,i64 0}
!6 = !{i64 0, i64 4, !4, i64 4, i64 4, !5, i64 8, i64 4, !4}
!7 = !{!1,!1,i64 0}
!8 = !{i64 0, i64 4, !4, i64 4, i64 4, !5}
!9 = !{!2,!2,i64 0,i64 1}

define void @src(ptr %p, ptr %q, i64 %n) {
  %p4 = getelementptr i8, ptr %p, i64 4
  store float 1.0, ptr %p4, !tbaa !5
  call void @llvm.memcpy.p0.p0.i64(ptr %q, ptr %p, i64 8, i1 0), !tbaa.struct !6
  ret void
}

define void @tgt(ptr %p, ptr %q, i64 %n) {
  %p4 = getelementptr i8, ptr %p, i64 4
  store float 1.0, ptr %p4, !tbaa !5
  call void @llvm.memcpy.p0.p0.i64(ptr %q, ptr %p, i64 8, i1 0), !tbaa !4
  ret void
}
