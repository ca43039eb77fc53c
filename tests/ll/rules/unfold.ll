; Blocks that are copied.

declare void @llvm.nvvm.barrier0()
declare void @once() noduplicate

; case: peel is proved by unfold: entry runs entry head %i=0 %j=1; exit runs exit %j~%last
define i32 @peel(ptr %p, i32 %n) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %j, %head ]
  store i32 %i, ptr %p
  %j = add i32 %i, 1
  %c = icmp ult i32 %j, %n
  br i1 %c, label %head, label %exit
exit:
  ret i32 %j
}
define i32 @peel.tgt(ptr %p, i32 %n) {
entry:
  store i32 0, ptr %p
  %c.1 = icmp ult i32 1, %n
  br i1 %c.1, label %head, label %exit
head:
  %i = phi i32 [ 1, %entry ], [ %j, %head ]
  store i32 %i, ptr %p
  %j = add i32 %i, 1
  %c = icmp ult i32 %j, %n
  br i1 %c, label %head, label %exit
exit:
  %last = phi i32 [ 1, %entry ], [ %j, %head ]
  ret i32 %last
}

; The loop does its first iteration again.
; case: peel.start is unproved by unfold: entry runs entry head %i=0 %j=1; exit runs exit %j~%last
define i32 @peel.start(ptr %p, i32 %n) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %j, %head ]
  store i32 %i, ptr %p
  %j = add i32 %i, 1
  %c = icmp ult i32 %j, %n
  br i1 %c, label %head, label %exit
exit:
  ret i32 %j
}
define i32 @peel.start.tgt(ptr %p, i32 %n) {
entry:
  store i32 0, ptr %p
  %c.1 = icmp ult i32 1, %n
  br i1 %c.1, label %head, label %exit
head:
  %i = phi i32 [ 0, %entry ], [ %j, %head ]
  store i32 %i, ptr %p
  %j = add i32 %i, 1
  %c = icmp ult i32 %j, %n
  br i1 %c, label %head, label %exit
exit:
  %last = phi i32 [ 1, %entry ], [ %j, %head ]
  ret i32 %last
}

; case: peel.result is unproved by unfold: entry runs entry head %i=0 %j=1; exit runs exit %j~%last
define i32 @peel.result(ptr %p, i32 %n) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %j, %head ]
  store i32 %i, ptr %p
  %j = add i32 %i, 1
  %c = icmp ult i32 %j, %n
  br i1 %c, label %head, label %exit
exit:
  ret i32 %j
}
define i32 @peel.result.tgt(ptr %p, i32 %n) {
entry:
  store i32 0, ptr %p
  %c.1 = icmp ult i32 1, %n
  br i1 %c.1, label %head, label %exit
head:
  %i = phi i32 [ 1, %entry ], [ %j, %head ]
  store i32 %i, ptr %p
  %j = add i32 %i, 1
  %c = icmp ult i32 %j, %n
  br i1 %c, label %head, label %exit
exit:
  %last = phi i32 [ 0, %entry ], [ %j, %head ]
  ret i32 %last
}

; The result is that of the iteration before the last.
; case: peel.stale is unproved by unfold: entry runs entry head %i=0 %j=1; exit runs exit %j~%last
define i32 @peel.stale(ptr %p, i32 %n) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %j, %head ]
  store i32 %i, ptr %p
  %j = add i32 %i, 1
  %c = icmp ult i32 %j, %n
  br i1 %c, label %head, label %exit
exit:
  ret i32 %j
}
define i32 @peel.stale.tgt(ptr %p, i32 %n) {
entry:
  store i32 0, ptr %p
  %c.1 = icmp ult i32 1, %n
  br i1 %c.1, label %head, label %exit
head:
  %i = phi i32 [ 1, %entry ], [ %j, %head ]
  store i32 %i, ptr %p
  %j = add i32 %i, 1
  %c = icmp ult i32 %j, %n
  br i1 %c, label %head, label %exit
exit:
  %last = phi i32 [ 1, %entry ], [ %i, %head ]
  ret i32 %last
}

; case: peel.fold is unproved by unfold: entry runs entry head %i=7 %j=1; exit runs exit %j~%last
define i32 @peel.fold(ptr %p, i32 %n) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %j, %head ]
  store i32 %i, ptr %p
  %j = add i32 %i, 1
  %c = icmp ult i32 %j, %n
  br i1 %c, label %head, label %exit
exit:
  ret i32 %j
}
define i32 @peel.fold.tgt(ptr %p, i32 %n) {
entry:
  store i32 7, ptr %p
  %c.1 = icmp ult i32 1, %n
  br i1 %c.1, label %head, label %exit
head:
  %i = phi i32 [ 1, %entry ], [ %j, %head ]
  store i32 %i, ptr %p
  %j = add i32 %i, 1
  %c = icmp ult i32 %j, %n
  br i1 %c, label %head, label %exit
exit:
  %last = phi i32 [ 1, %entry ], [ %j, %head ]
  ret i32 %last
}

; The source's loop may spin.
; case: peel.mark is unproved by unfold: entry runs entry head %i=0 %j=1; exit runs exit %j~%last
define i32 @peel.mark(ptr %p, i32 %n) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %j, %head ]
  store i32 %i, ptr %p
  %j = add i32 %i, 1
  %c = icmp ult i32 %j, %n
  br i1 %c, label %head, label %exit
exit:
  ret i32 %j
}
define i32 @peel.mark.tgt(ptr %p, i32 %n) {
entry:
  store i32 0, ptr %p
  %c.1 = icmp ult i32 1, %n
  br i1 %c.1, label %head, label %exit
head:
  %i = phi i32 [ 1, %entry ], [ %j, %head ]
  store i32 %i, ptr %p
  %j = add i32 %i, 1
  %c = icmp ult i32 %j, %n
  br i1 %c, label %head, label %exit, !llvm.loop !0
exit:
  %last = phi i32 [ 1, %entry ], [ %j, %head ]
  ret i32 %last
}

; case: peel.kept-mark is proved by unfold: entry runs entry head %i=0 %j=1; exit runs exit %j~%last
define i32 @peel.kept-mark(ptr %p, i32 %n) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %j, %head ]
  store i32 %i, ptr %p
  %j = add i32 %i, 1
  %c = icmp ult i32 %j, %n
  br i1 %c, label %head, label %exit, !llvm.loop !0
exit:
  ret i32 %j
}
define i32 @peel.kept-mark.tgt(ptr %p, i32 %n) {
entry:
  store i32 0, ptr %p
  %c.1 = icmp ult i32 1, %n
  br i1 %c.1, label %head, label %exit
head:
  %i = phi i32 [ 1, %entry ], [ %j, %head ]
  store i32 %i, ptr %p
  %j = add i32 %i, 1
  %c = icmp ult i32 %j, %n
  br i1 %c, label %head, label %exit, !llvm.loop !0
exit:
  %last = phi i32 [ 1, %entry ], [ %j, %head ]
  ret i32 %last
}

; case: unroll is proved by unfold: head.1 runs head %i=%j; exit runs exit %j~%last
define i32 @unroll(ptr %p, i32 %n) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %j, %head ]
  store i32 %i, ptr %p
  %j = add i32 %i, 1
  %c = icmp ult i32 %j, %n
  br i1 %c, label %head, label %exit
exit:
  ret i32 %j
}
define i32 @unroll.tgt(ptr %p, i32 %n) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %j.1, %head.1 ]
  store i32 %i, ptr %p
  %j = add i32 %i, 1
  %c = icmp ult i32 %j, %n
  br i1 %c, label %head.1, label %exit
head.1:
  store i32 %j, ptr %p
  %j.1 = add i32 %j, 1
  %c.1 = icmp ult i32 %j.1, %n
  br i1 %c.1, label %head, label %exit
exit:
  %last = phi i32 [ %j, %head ], [ %j.1, %head.1 ]
  ret i32 %last
}

; case: unroll.step is unproved by unfold: head.1 runs head %i=%j; exit runs exit %j~%last
define i32 @unroll.step(ptr %p, i32 %n) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %j, %head ]
  store i32 %i, ptr %p
  %j = add i32 %i, 1
  %c = icmp ult i32 %j, %n
  br i1 %c, label %head, label %exit
exit:
  ret i32 %j
}
define i32 @unroll.step.tgt(ptr %p, i32 %n) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %j, %head.1 ]
  store i32 %i, ptr %p
  %j = add i32 %i, 1
  %c = icmp ult i32 %j, %n
  br i1 %c, label %head.1, label %exit
head.1:
  store i32 %j, ptr %p
  %j.1 = add i32 %j, 1
  %c.1 = icmp ult i32 %j.1, %n
  br i1 %c.1, label %head, label %exit
exit:
  %last = phi i32 [ %j, %head ], [ %j.1, %head.1 ]
  ret i32 %last
}

; Even iterations meet at one copy, and odd ones at the other.
; case: unroll.barrier is proved by unfold: head.1 runs head %i=%j; exit runs exit %j~%last
define i32 @unroll.barrier(ptr %p, i32 %n) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %j, %head ]
  call void @llvm.nvvm.barrier0()
  %j = add i32 %i, 1
  %c = icmp ult i32 %j, %n
  br i1 %c, label %head, label %exit
exit:
  ret i32 %j
}
define i32 @unroll.barrier.tgt(ptr %p, i32 %n) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %j.1, %head.1 ]
  call void @llvm.nvvm.barrier0()
  %j = add i32 %i, 1
  %c = icmp ult i32 %j, %n
  br i1 %c, label %head.1, label %exit
head.1:
  call void @llvm.nvvm.barrier0()
  %j.1 = add i32 %j, 1
  %c.1 = icmp ult i32 %j.1, %n
  br i1 %c.1, label %head, label %exit
exit:
  %last = phi i32 [ %j, %head ], [ %j.1, %head.1 ]
  ret i32 %last
}

; case: unroll.once is unproved by unfold: head.1 runs head %i=%j; exit runs exit %j~%last
define i32 @unroll.once(ptr %p, i32 %n) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %j, %head ]
  call void @once()
  %j = add i32 %i, 1
  %c = icmp ult i32 %j, %n
  br i1 %c, label %head, label %exit
exit:
  ret i32 %j
}
define i32 @unroll.once.tgt(ptr %p, i32 %n) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %j.1, %head.1 ]
  call void @once()
  %j = add i32 %i, 1
  %c = icmp ult i32 %j, %n
  br i1 %c, label %head.1, label %exit
head.1:
  call void @once()
  %j.1 = add i32 %j, 1
  %c.1 = icmp ult i32 %j.1, %n
  br i1 %c.1, label %head, label %exit
exit:
  %last = phi i32 [ %j, %head ], [ %j.1, %head.1 ]
  ret i32 %last
}

; case: thread is proved by unfold: side runs side join
define void @thread(ptr %p, i1 %c) {
entry:
  br i1 %c, label %side, label %join
side:
  br label %join
join:
  store i32 1, ptr %p
  ret void
}
define void @thread.tgt(ptr %p, i1 %c) {
entry:
  br i1 %c, label %side, label %join
side:
  store i32 1, ptr %p
  ret void
join:
  store i32 1, ptr %p
  ret void
}

; Each thread does the same, but the two sides no longer meet.
; case: thread.barrier is unproved by unfold: side runs side join
define void @thread.barrier(ptr %p, i1 %c) {
entry:
  br i1 %c, label %side, label %join
side:
  br label %join
join:
  call void @llvm.nvvm.barrier0()
  ret void
}
define void @thread.barrier.tgt(ptr %p, i1 %c) {
entry:
  br i1 %c, label %side, label %join
side:
  call void @llvm.nvvm.barrier0()
  ret void
join:
  call void @llvm.nvvm.barrier0()
  ret void
}

; Only a comparison may cut an edge.
; case: cut is unproved by unfold
define void @cut(i1 %c) {
entry:
  br i1 %c, label %yes, label %no
yes:
  ret void
no:
  ret void
}
define void @cut.tgt(i1 %c) {
entry:
  br i1 %c, label %yes, label %never
yes:
  ret void
never:
  unreachable
}

; The twin has other flags.
; case: twin is unproved by unfold: yes runs yes %b=%a
define i32 @twin(i32 %x) {
entry:
  %a = add nsw i32 %x, 1
  br label %yes
yes:
  %b = add i32 %x, 1
  ret i32 %b
}
define i32 @twin.tgt(i32 %x) {
entry:
  %a = add nsw i32 %x, 1
  br label %yes
yes:
  ret i32 %a
}

; Which copy an iteration runs depends on the back edges that the thread took.
; case: by-path is unproved by unfold
define void @by-path(i1 %c, i1 %d) {
entry:
  br label %head
head:
  call void @llvm.nvvm.barrier0()
  br i1 %c, label %head, label %latch
latch:
  br i1 %d, label %head, label %exit
exit:
  ret void
}
define void @by-path.tgt(i1 %c, i1 %d) {
entry:
  br label %head
head:
  call void @llvm.nvvm.barrier0()
  br i1 %c, label %head.1, label %latch
head.1:
  call void @llvm.nvvm.barrier0()
  br i1 %c, label %head, label %latch
latch:
  br i1 %d, label %head, label %exit
exit:
  ret void
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.mustprogress"}
