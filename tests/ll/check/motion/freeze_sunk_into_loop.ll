; run: check
; verdict: refuted | unknown | bounded
; The target chooses anew in every iteration.
define void @src(ptr %out, i32 %x, i32 %n) {
entry:
  %v = freeze i32 %x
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

define void @tgt(ptr %out, i32 %x, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %v = freeze i32 %x
  %slot = getelementptr i32, ptr %out, i32 %i
  store i32 %v, ptr %slot
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
