; run: check
; verdict: unknown | bounded
; The source's loop may spin, since one of its back edges has no mark. The target has lost that edge.
define void @src(i1 %c, ptr %p) {
entry:
  br label %head
head:
  br i1 %c, label %body, label %exit
body:
  br i1 %c, label %l1, label %l2
l1:
  br label %head, !llvm.loop !0
l2:
  br label %head
exit:
  ret void
}
define void @tgt(i1 %c, ptr %p) {
entry:
  br label %head
head:
  br i1 %c, label %body, label %exit
body:
  br label %l1
l1:
  br label %head, !llvm.loop !0
exit:
  ret void
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.mustprogress"}
