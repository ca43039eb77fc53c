; run: check
; The loop ends, but that is not all it does.
; verdict: refuted | unknown | bounded

define void @src(ptr %p, i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %v = load volatile i32, ptr %p
  br label %latch
latch:
  %next = add nuw i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define void @tgt(ptr %p, i32 noundef %n) {
  ret void
}
