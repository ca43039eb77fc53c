; run: check
; verdict: refuted | unknown
; The two stores now have types that only look alike.

define i32 @k(ptr %p, ptr %q) {
  store i32 1, ptr %p, align 4, !tbaa !3
  call void @g(ptr %q)
  %r = load i32, ptr %p, align 4, !tbaa !3
  ret i32 %r
}
define void @g(ptr %p) {
  store i32 2, ptr %p, align 4, !tbaa !3
  ret void
}
!0 = !{!"root"}
!1 = distinct !{!"int", !0, i64 0}
!2 = distinct !{!"int", !0, i64 0}
!3 = !{!1, !1, i64 0}
!4 = !{!2, !2, i64 0}
