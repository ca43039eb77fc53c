; run: check
; verdict: refuted | unknown
; The slot holds an int in one life, and a float in the next.

define i32 @f(i64 %i, i64 %j, i1 %b) {
%c = alloca [4 x i32], align 4
%p = getelementptr i32, ptr %c, i64 %i
%q = getelementptr i32, ptr %c, i64 %j
call void @llvm.lifetime.start.p0(ptr %c)
store i32 1, ptr %p, !tbaa !4
%v = load i32, ptr %p, !tbaa !4

store float 1.0, ptr %q, !tbaa !5
br i1 %b, label %y, label %n
y:
ret i32 %v
n:
ret i32 0
d:
call void @llvm.lifetime.start.p0(ptr %c)
ret i32 0
}
define i32 @main() {
%r = call i32 @f(i64 0, i64 0, i1 true)
%o = icmp ne i32 %r, 1
%z = zext i1 %o to i32
ret i32 %z
}
!0 = !{!"root"}
!1 = !{!"char", !0, i64 0}
!2 = !{!"int", !1, i64 0}
!3 = !{!"float", !1, i64 0}
!4 = !{!2, !2, i64 0}
!5 = !{!3, !3, i64 0}
!6 = !{!2, !2, i64 0, i64 1}


