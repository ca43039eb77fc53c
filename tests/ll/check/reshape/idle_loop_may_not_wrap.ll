; run: check
; verdict: proved
; If the counter misses n, it overflows, and the branch is undefined.

define i32 @src(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add nsw i32 %i, 2
  %more = icmp ne i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i32 0
}

define i32 @tgt(i32 %n) {
entry:
  ret i32 0
}
