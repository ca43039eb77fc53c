; run: check
; Unless %c holds, the counter is never tested.
; verdict: refuted | unknown | bounded

define void @src(i32 noundef %n, i1 noundef %c) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %next = add i32 %i, 1
  br i1 %c, label %test, label %latch
test:
  %done = icmp eq i32 %next, %n
  br i1 %done, label %exit, label %latch
latch:
  br label %loop
exit:
  ret void
}

define void @tgt(i32 noundef %n, i1 noundef %c) {
  ret void
}
