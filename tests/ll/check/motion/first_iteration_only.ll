; run: check
; verdict: refuted | unknown | bounded
; What holds of the first iteration does not replace a value in the others.
define void @src(ptr %out, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %v = add i32 %i, 1
  %slot = getelementptr i32, ptr %out, i32 %i
  store i32 %v, ptr %slot
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define void @tgt(ptr %out, i32 %n) {
entry:
  %v = add i32 0, 1
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %slot = getelementptr i32, ptr %out, i32 %i
  store i32 %v, ptr %slot
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
