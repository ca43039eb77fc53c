; run: check
; The counter is tested, but only %done leaves the loop.
; verdict: refuted | unknown | bounded

define void @src(i32 noundef %n, i1 noundef %done) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %next = add i32 %i, 1
  %other = icmp ne i32 %next, %n
  br i1 %other, label %detour, label %latch
detour:
  br label %latch
latch:
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

define void @tgt(i32 noundef %n, i1 noundef %done) {
  ret void
}
