; run: check
; A follow-up may promise anything of a later loop.
; verdict: refuted | unknown | bounded

define void @src(ptr %p, i32 noundef %n) {
entry:
  br label %test
test:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %more = icmp ult i32 %i, %n
  br i1 %more, label %body, label %exit
body:
  store volatile i32 %i, ptr %p
  %next = add i32 %i, 1
  br label %test
exit:
  ret void
}

define void @tgt(ptr %p, i32 noundef %n) {
entry:
  %any = icmp ult i32 0, %n
  br i1 %any, label %body, label %exit
body:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  store volatile i32 %i, ptr %p
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %body, label %exit, !llvm.loop !0
exit:
  ret void
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.unroll.followup_all", !2}
!2 = !{!"llvm.loop.mustprogress"}
