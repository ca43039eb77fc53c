; run: check
; verdict: refuted
; The loop ends, but its result is returned.

define i32 @src(i32 %n) mustprogress {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  %more = icmp ne i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %next
}

define i32 @tgt(i32 %n) mustprogress {
entry:
  ret i32 0
}
