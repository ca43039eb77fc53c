; The `copy` rule: blocks that are joined or bypassed, and branches that are folded or become `select`s.

declare void @use(i32)
declare i32 @llvm.nvvm.activemask()

; case: constant_branch is proved by copy
define i32 @constant_branch() {
entry:
  br i1 true, label %then, label %else
then:
  ret i32 1
else:
  ret i32 2
}
define i32 @constant_branch.tgt() {
entry:
  ret i32 1
}

; case: constant_branch.wrong is unproved by copy
; The branch goes the other way.
define i32 @constant_branch.wrong() {
entry:
  br i1 false, label %then, label %else
then:
  ret i32 1
else:
  ret i32 2
}
define i32 @constant_branch.wrong.tgt() {
entry:
  ret i32 1
}

; case: join_blocks is proved by copy
define void @join_blocks(ptr %p, ptr %q) {
entry:
  store i32 1, ptr %p
  br label %next
next:
  store i32 2, ptr %q
  ret void
}
define void @join_blocks.tgt(ptr %p, ptr %q) {
entry:
  store i32 1, ptr %p
  store i32 2, ptr %q
  ret void
}

; case: join_blocks.wrong is unproved by copy
; The stores change their order.
define void @join_blocks.wrong(ptr %p, ptr %q) {
entry:
  store i32 1, ptr %p
  br label %next
next:
  store i32 2, ptr %q
  ret void
}
define void @join_blocks.wrong.tgt(ptr %p, ptr %q) {
entry:
  store i32 2, ptr %q
  store i32 1, ptr %p
  ret void
}

; case: select is proved by copy
define i32 @select(i1 %c, i32 %x, i32 %y) {
entry:
  br i1 %c, label %then, label %join
then:
  br label %join
join:
  %p = phi i32  [ %x, %then ], [ %y, %entry ]
  ret i32 %p
}
define i32 @select.tgt(i1 %c, i32 %x, i32 %y) {
entry:
  %n = select i1 %c, i32 %x, i32 %y
  br label %join
join:
  %p = phi i32  [ %n, %entry ]
  ret i32 %p
}

; case: select.wrong is unproved by copy
; The operands are swapped.
define i32 @select.wrong(i1 %c, i32 %x, i32 %y) {
entry:
  br i1 %c, label %then, label %join
then:
  br label %join
join:
  %p = phi i32  [ %x, %then ], [ %y, %entry ]
  ret i32 %p
}
define i32 @select.wrong.tgt(i1 %c, i32 %x, i32 %y) {
entry:
  %n = select i1 %c, i32 %y, i32 %x
  br label %join
join:
  %p = phi i32  [ %n, %entry ]
  ret i32 %p
}

; case: speculate is proved by copy
define i32 @speculate(i1 %c, i32 %x, i32 %y) {
entry:
  br i1 %c, label %then, label %join
then:
  %a = udiv i32 %x, 3
  br label %join
join:
  %p = phi i32  [ %a, %then ], [ 0, %entry ]
  ret i32 %p
}
define i32 @speculate.tgt(i1 %c, i32 %x, i32 %y) {
entry:
  %a = udiv i32 %x, 3
  %n = select i1 %c, i32 %a, i32 0
  br label %join
join:
  %p = phi i32  [ %n, %entry ]
  ret i32 %p
}

; case: speculate.wrong is unproved by copy
; The divisor may be zero.
define i32 @speculate.wrong(i1 %c, i32 %x, i32 %y) {
entry:
  br i1 %c, label %then, label %join
then:
  %a = udiv i32 %x, %y
  br label %join
join:
  %p = phi i32  [ %a, %then ], [ 0, %entry ]
  ret i32 %p
}
define i32 @speculate.wrong.tgt(i1 %c, i32 %x, i32 %y) {
entry:
  %a = udiv i32 %x, %y
  %n = select i1 %c, i32 %a, i32 0
  br label %join
join:
  %p = phi i32  [ %n, %entry ]
  ret i32 %p
}

; case: bypass is proved by copy
define void @bypass(i1 %c, ptr %p) {
entry:
  br i1 %c, label %then, label %join
then:
  %a = load i32, ptr %p
  br label %join
join:
  ret void
}
define void @bypass.tgt(i1 %c, ptr %p) {
entry:
  br label %join
join:
  ret void
}

; case: bypass.wrong is unproved by copy
; The block that is bypassed stores.
define void @bypass.wrong(i1 %c, ptr %p) {
entry:
  br i1 %c, label %then, label %join
then:
  store i32 0, ptr %p
  br label %join
join:
  ret void
}
define void @bypass.wrong.tgt(i1 %c, ptr %p) {
entry:
  br label %join
join:
  ret void
}

; case: new_branch is proved by copy
define void @new_branch(i1 %c) {
entry:
  br i1 %c, label %join, label %join
join:
  ret void
}
define void @new_branch.tgt(i1 %c) {
entry:
  br label %join
join:
  ret void
}

; case: new_branch.wrong is unproved by copy
; The condition may be poison.
define void @new_branch.wrong(i1 %c) {
entry:
  br label %join
join:
  ret void
}
define void @new_branch.wrong.tgt(i1 %c) {
entry:
  br i1 %c, label %join, label %join
join:
  ret void
}

; case: merge_conditions is proved by copy
define i32 @merge_conditions(i1 %c, i1 %d) {
entry:
  br i1 %c, label %second, label %no
second:
  br i1 %d, label %yes, label %no
yes:
  ret i32 1
no:
  ret i32 0
}
define i32 @merge_conditions.tgt(i1 %c, i1 %d) {
entry:
  %n = select i1 %c, i1 %d, i1 false
  br i1 %n, label %yes, label %no
yes:
  ret i32 1
no:
  ret i32 0
}

; case: merge_conditions.wrong is unproved by copy
; The `and` is poison if %d is, even where %c is false.
define i32 @merge_conditions.wrong(i1 %c, i1 %d) {
entry:
  br i1 %c, label %second, label %no
second:
  br i1 %d, label %yes, label %no
yes:
  ret i32 1
no:
  ret i32 0
}
define i32 @merge_conditions.wrong.tgt(i1 %c, i1 %d) {
entry:
  %n = and i1 %c, %d
  br i1 %n, label %yes, label %no
yes:
  ret i32 1
no:
  ret i32 0
}

; case: decided_twice is proved by copy
define i32 @decided_twice(i1 %c, i1 %d) {
entry:
  br i1 %c, label %second, label %no
second:
  br i1 %c, label %yes, label %no
yes:
  ret i32 1
no:
  ret i32 0
}
define i32 @decided_twice.tgt(i1 %c, i1 %d) {
entry:
  br i1 %c, label %yes, label %no
yes:
  ret i32 1
no:
  ret i32 0
}

; case: decided_twice.wrong is unproved by copy
; The second branch is on another value.
define i32 @decided_twice.wrong(i1 %c, i1 %d) {
entry:
  br i1 %c, label %second, label %no
second:
  br i1 %d, label %yes, label %no
yes:
  ret i32 1
no:
  ret i32 0
}
define i32 @decided_twice.wrong.tgt(i1 %c, i1 %d) {
entry:
  br i1 %c, label %yes, label %no
yes:
  ret i32 1
no:
  ret i32 0
}

; case: switch is proved by copy
define i32 @switch(i32 %x) {
entry:
  switch i32 %x, label %no [ i32 3, label %yes ]
yes:
  ret i32 1
no:
  ret i32 0
}
define i32 @switch.tgt(i32 %x) {
entry:
  %n = icmp eq i32 %x, 3
  br i1 %n, label %yes, label %no
yes:
  ret i32 1
no:
  ret i32 0
}

; case: switch.wrong is unproved by copy
; The comparison is with another case.
define i32 @switch.wrong(i32 %x) {
entry:
  switch i32 %x, label %no [ i32 3, label %yes ]
yes:
  ret i32 1
no:
  ret i32 0
}
define i32 @switch.wrong.tgt(i32 %x) {
entry:
  %n = icmp eq i32 %x, 4
  br i1 %n, label %yes, label %no
yes:
  ret i32 1
no:
  ret i32 0
}

; case: thread_phi is proved by copy
define i32 @thread_phi(i1 %c) {
entry:
  br i1 %c, label %then, label %join
then:
  br label %join
join:
  %p = phi i1 [ true, %then ], [ false, %entry ]
  br i1 %p, label %yes, label %no
yes:
  ret i32 1
no:
  ret i32 0
}
define i32 @thread_phi.tgt(i1 %c) {
entry:
  br i1 %c, label %yes, label %no
yes:
  ret i32 1
no:
  ret i32 0
}

; case: thread_phi.wrong is unproved by copy
; The phi sends that way elsewhere.
define i32 @thread_phi.wrong(i1 %c) {
entry:
  br i1 %c, label %then, label %join
then:
  br label %join
join:
  %p = phi i1 [ false, %then ], [ false, %entry ]
  br i1 %p, label %yes, label %no
yes:
  ret i32 1
no:
  ret i32 0
}
define i32 @thread_phi.wrong.tgt(i1 %c) {
entry:
  br i1 %c, label %yes, label %no
yes:
  ret i32 1
no:
  ret i32 0
}

; case: endless_loop is unproved by copy
; The target never ends.
define void @endless_loop(i1 %c) {
entry:
  br label %loop
loop:
  br i1 %c, label %loop, label %exit
exit:
  ret void
}
define void @endless_loop.tgt(i1 %c) {
entry:
  br label %loop
loop:
  br label %loop
}

; case: progress is proved by copy
define void @progress(i1 %c) {
entry:
  br label %loop
loop:
  br i1 %c, label %loop, label %exit, !llvm.loop !0
exit:
  ret void
}
define void @progress.tgt(i1 %c) {
entry:
  br label %loop
loop:
  br i1 %c, label %loop, label %exit
exit:
  ret void
}

; case: progress.wrong is unproved by copy
; The source may spin for ever.
define void @progress.wrong(i1 %c) {
entry:
  br label %loop
loop:
  br i1 %c, label %loop, label %exit
exit:
  ret void
}
define void @progress.wrong.tgt(i1 %c) {
entry:
  br label %loop
loop:
  br i1 %c, label %loop, label %exit, !llvm.loop !0
exit:
  ret void
}

; case: freeze_and_loop is proved by copy
define void @freeze_and_loop(i32 %x, i1 %c) {
entry:
  br label %loop
loop:
  %a = freeze i32 %x
  call void @use(i32 %a)
  br i1 %c, label %loop, label %exit
exit:
  ret void
}
define void @freeze_and_loop.tgt(i32 %x, i1 %c) {
entry:
  %a = freeze i32 %x
  br label %loop
loop:
  call void @use(i32 %a)
  br i1 %c, label %loop, label %exit
exit:
  ret void
}

; case: freeze_and_loop.wrong is unproved by copy
; Each iteration would choose anew.
define void @freeze_and_loop.wrong(i32 %x, i1 %c) {
entry:
  %a = freeze i32 %x
  br label %loop
loop:
  call void @use(i32 %a)
  br i1 %c, label %loop, label %exit
exit:
  ret void
}
define void @freeze_and_loop.wrong.tgt(i32 %x, i1 %c) {
entry:
  br label %loop
loop:
  %a = freeze i32 %x
  call void @use(i32 %a)
  br i1 %c, label %loop, label %exit
exit:
  ret void
}

; case: flag is unproved by copy
; The sum may overflow.
define i32 @flag(i32 %x) {
  %a = add  i32 %x, 1
  ret i32 %a
}
define i32 @flag.tgt(i32 %x) {
  %a = add nsw i32 %x, 1
  ret i32 %a
}

; case: swapped_phis is proved by copy
define i32 @swapped_phis(i1 %c) {
entry:
  br label %loop
loop:
  %a = phi i32 [ 0, %entry ], [ %c2, %latch ]
  %b = phi i32 [ 1, %entry ], [ %a, %latch ]
  call void @use(i32 %a)
  br i1 %c, label %latch, label %exit
latch:
  %c2 = phi i32 [ %b, %loop ]
  br label %loop
exit:
  ret i32 %a
}
define i32 @swapped_phis.tgt(i1 %c) {
entry:
  br label %loop
loop:
  %a = phi i32 [ 0, %entry ], [ %b, %loop ]
  %b = phi i32 [ 1, %entry ], [ %a, %loop ]
  call void @use(i32 %a)
  br i1 %c, label %loop, label %exit
exit:
  ret i32 %a
}

; case: swapped_phis.wrong is unproved by copy
; Phis take their values at once.
define i32 @swapped_phis.wrong(i1 %c) {
entry:
  br label %loop
loop:
  %a = phi i32 [ 0, %entry ], [ %c2, %latch ]
  %b = phi i32 [ 1, %entry ], [ %a, %latch ]
  call void @use(i32 %a)
  br i1 %c, label %latch, label %exit
latch:
  %c2 = phi i32 [ %b, %loop ]
  br label %loop
exit:
  ret i32 %a
}
define i32 @swapped_phis.wrong.tgt(i1 %c) {
entry:
  br label %loop
loop:
  %a = phi i32 [ 0, %entry ], [ %b, %loop ]
  %b = phi i32 [ 1, %entry ], [ %b, %loop ]
  call void @use(i32 %a)
  br i1 %c, label %loop, label %exit
exit:
  ret i32 %a
}

; case: merged_loops is unproved by copy
; Threads that are in different iterations of the outer loop would meet.
define void @merged_loops(ptr %p) {
entry:
  br label %outer
outer:
  br label %inner
inner:
  %m = call i32 @llvm.nvvm.activemask()
  %c = load volatile i1, ptr %p
  br i1 %c, label %inner, label %latch
latch:
  %d = load volatile i1, ptr %p
  br i1 %d, label %outer, label %exit
exit:
  ret void
}
define void @merged_loops.tgt(ptr %p) {
entry:
  br label %outer
outer:
  %m = call i32 @llvm.nvvm.activemask()
  %c = load volatile i1, ptr %p
  br i1 %c, label %outer, label %latch
latch:
  %d = load volatile i1, ptr %p
  br i1 %d, label %outer, label %exit
exit:
  ret void
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.mustprogress"}
