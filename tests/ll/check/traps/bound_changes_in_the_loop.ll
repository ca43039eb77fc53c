; run: check
; %last is the %now of the iteration before, which says nothing of this one's.
; verdict: refuted

define void @src(ptr %out, i32 noundef %step) {
entry:
  br label %loop
loop:
  %last = phi i32 [ 0, %entry ], [ %now, %loop ]
  %now = phi i32 [ 5, %entry ], [ %next, %loop ]
  %grows = icmp ule i32 %last, %now
  store volatile i1 %grows, ptr %out
  %next = add i32 %now, %step
  %more = icmp ne i32 %now, 3
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define void @tgt(ptr %out, i32 noundef %step) {
entry:
  br label %loop
loop:
  %now = phi i32 [ 5, %entry ], [ %next, %loop ]
  store volatile i1 true, ptr %out
  %next = add i32 %now, %step
  %more = icmp ne i32 %now, 3
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
