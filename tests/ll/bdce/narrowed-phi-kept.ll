; run: opt --passes=bdce
; Each counter can pass 2^32.
; rewrites: none

define void @wide_bound(ptr %p, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %slot = getelementptr i8, ptr %p, i64 %i
  store i8 0, ptr %slot
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define void @steps_over_the_bound(ptr %p, i32 %count) {
entry:
  %n = zext i32 %count to i64
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %slot = getelementptr i8, ptr %p, i64 %i
  store i8 0, ptr %slot
  %next = add i64 %i, 2
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define void @jumps_the_end(ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %slot = getelementptr i8, ptr %p, i64 %i
  store i8 0, ptr %slot
  %next = add i64 %i, 2
  %done = icmp eq i64 %next, 101
  br i1 %done, label %exit, label %loop
exit:
  ret void
}
