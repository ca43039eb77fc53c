; run: check
; The two scopes look alike. In the source they differ, so nothing is promised.
; verdict: refuted | unknown

define i32 @src(ptr %p, ptr %q) {
  store i32 2, ptr %q, !noalias !2
  %v = load i32, ptr %p, !alias.scope !4
  ret i32 %v
}

define i32 @tgt(ptr %p, ptr %q) {
  store i32 2, ptr %q, !noalias !2
  %v = load i32, ptr %p, !alias.scope !2
  ret i32 %v
}

!0 = distinct !{!0}
!1 = distinct !{!1, !0}
!2 = !{!1}
!3 = distinct !{!3, !0}
!4 = !{!3}
