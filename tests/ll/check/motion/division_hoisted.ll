; run: check
; verdict: proved
; The first iteration divides before any event.
define void @src(ptr %out, i32 %d, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %v = udiv i32 100, %d
  %slot = getelementptr i32, ptr %out, i32 %i
  store i32 %v, ptr %slot
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define void @tgt(ptr %out, i32 %d, i32 %n) {
entry:
  %v = udiv i32 100, %d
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
