; run: check
; verdict: refuted | unknown | bounded
; The target moves the accesses into the group that the loop calls parallel, though each iteration reads what the
; one before wrote. Two distinct empty nodes are two groups.
define void @src(ptr %p, i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %v = load i32, ptr %p, !llvm.access.group !1
  %w = mul i32 %v, 3
  store i32 %w, ptr %p, !llvm.access.group !1
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit, !llvm.loop !2
exit:
  ret void
}

define void @tgt(ptr %p, i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %v = load i32, ptr %p, !llvm.access.group !0
  %w = mul i32 %v, 3
  store i32 %w, ptr %p, !llvm.access.group !0
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit, !llvm.loop !4
exit:
  ret void
}

!0 = distinct !{}
!1 = distinct !{}
!2 = distinct !{!2, !3}
!3 = !{!"llvm.loop.parallel_accesses", !0}
!4 = distinct !{!4, !3}
