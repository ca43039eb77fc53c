; run: check
; Which exit is taken matters.
; verdict: refuted | unknown | bounded

define void @src(ptr %p, i32 noundef %n, i32 noundef %key) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %found = icmp eq i32 %i, %key
  br i1 %found, label %exit, label %latch
latch:
  %next = add nuw i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %missing
missing:
  store i32 1, ptr %p
  ret void
exit:
  ret void
}

define void @tgt(ptr %p, i32 noundef %n, i32 noundef %key) {
  ret void
}
