; run: check
; verdict: refuted | bounded | unknown
; With the largest n the source never returns.

define i32 @src(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  %more = icmp ule i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i32 0
}

define i32 @tgt(i32 %n) {
entry:
  ret i32 0
}
