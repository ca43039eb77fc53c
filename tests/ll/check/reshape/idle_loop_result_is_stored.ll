; run: check
; The store after the loop cannot go with it.
; verdict: refuted | unknown | bounded

define void @src(ptr %p, i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %twice = add i32 %i, %i
  br label %latch
latch:
  %next = add nuw i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  store i32 %twice, ptr %p
  ret void
}

define void @tgt(ptr %p, i32 noundef %n) {
  ret void
}
