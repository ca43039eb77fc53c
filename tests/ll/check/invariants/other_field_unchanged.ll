; run: check
; verdict: proved
; The loop writes the object, but never this word of it.
define void @src(ptr noalias %a, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %acc = phi i32 [ 0, %entry ], [ %sum, %loop ]
  %v = load i32, ptr %a
  %sum = add i32 %acc, %v
  %slot = getelementptr inbounds i32, ptr %a, i64 1
  store i32 %sum, ptr %slot
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define void @tgt(ptr noalias %a, i32 %n) {
entry:
  %v = load i32, ptr %a
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %acc = phi i32 [ 0, %entry ], [ %sum, %loop ]
  %sum = add i32 %acc, %v
  %slot = getelementptr inbounds i32, ptr %a, i64 1
  store i32 %sum, ptr %slot
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
