; run: check
; The counter wraps for ever unless %n is 7.
; verdict: refuted | unknown | bounded

define void @src(ptr %p, i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  br label %latch
latch:
  %next = add i32 %i, 1
  %done = icmp eq i32 %n, 7
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

define void @tgt(ptr %p, i32 noundef %n) {
  ret void
}
