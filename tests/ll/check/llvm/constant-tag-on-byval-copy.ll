; run: check
; verdict: refuted | unknown
; The inlined copy is written, and the tag says that it is constant.

define internal i32 @g(ptr byval([4 x i32]) align 4 %c, i64 %i) {
%q = getelementptr i32, ptr %c, i64 %i
%v = load i32, ptr %q, !tbaa !6
ret i32 %v
}
define i32 @f(ptr %p, i64 %i) {
%v = call i32 @g(ptr byval([4 x i32]) align 4 %p, i64 %i)
ret i32 %v
}
!0 = !{!"root"}
!1 = !{!"char", !0, i64 0}
!2 = !{!"int", !1, i64 0}
!3 = !{!"float", !1, i64 0}
!4 = !{!2, !2, i64 0}
!5 = !{!3, !3, i64 0}
!6 = !{!2, !2, i64 0, i64 1}

