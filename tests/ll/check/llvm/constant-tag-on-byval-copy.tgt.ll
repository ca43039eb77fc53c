define internal i32 @g(ptr byval([4 x i32]) align 4 %c, i64 %i) {
%q = getelementptr i32, ptr %c, i64 %i
%v = load i32, ptr %q, !tbaa !6
ret i32 %v
}
define i32 @f(ptr %p, i64 %i) {
%c = alloca [4 x i32], align 4
call void @llvm.memcpy.p0.p0.i64(ptr align 4 %c, ptr align 4 %p, i64 16, i1 false)
%q = getelementptr i32, ptr %c, i64 %i
%v = load i32, ptr %q, !tbaa !6
ret i32 %v
}
!0 = !{!"root"}
!1 = !{!"char", !0, i64 0}
!2 = !{!"int", !1, i64 0}
!3 = !{!"float", !1, i64 0}
!4 = !{!2, !2, i64 0}
!5 = !{!3, !3, i64 0}
!6 = !{!2, !2, i64 0, i64 1}

