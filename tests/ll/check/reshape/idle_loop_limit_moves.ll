; run: check
; The limit keeps ahead of the counter.
; verdict: refuted | unknown | bounded

define void @src(ptr %p, i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  br label %latch
latch:
  %next = add i32 %i, 1
  %limit = add i32 %next, %n
  %done = icmp eq i32 %next, %limit
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

define void @tgt(ptr %p, i32 noundef %n) {
  ret void
}
