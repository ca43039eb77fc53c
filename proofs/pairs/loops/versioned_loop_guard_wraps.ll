; expect: refuted
; why: The loop stops at 16 bytes, so size may be huge. Then address + size wraps, and the cell seems to lie past the end.
target datalayout = "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

define i32 @src(ptr %a, ptr %cell, i64 noundef %size) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i1, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %sum1, %loop ]
  %slot = getelementptr inbounds i8, ptr %a, i64 %i
  store i32 %sum, ptr %slot, align 4
  %v = load i32, ptr %cell, align 4
  %sum1 = add i32 %sum, %v
  %i1 = add i64 %i, 4
  %within = icmp ult i64 %i1, %size
  %short = icmp ult i64 %i1, 16
  %more = and i1 %within, %short
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %sum1
}

define i32 @tgt(ptr %a, ptr %cell, i64 noundef %size) {
entry:
  %from = ptrtoint ptr %a to i64
  %at = ptrtoint ptr %cell to i64
  %end = add i64 %from, %size
  %past = icmp uge i64 %at, %end
  %some = icmp ne i64 %size, 0
  %apart = and i1 %some, %past
  %once = load i32, ptr %cell, align 4
  br i1 %apart, label %fast, label %loop
fast:
  %j = phi i64 [ 0, %entry ], [ %j1, %fast ]
  %fsum = phi i32 [ 0, %entry ], [ %fsum1, %fast ]
  %fslot = getelementptr inbounds i8, ptr %a, i64 %j
  store i32 %fsum, ptr %fslot, align 4
  %fsum1 = add i32 %fsum, %once
  %j1 = add i64 %j, 4
  %fwithin = icmp ult i64 %j1, %size
  %fshort = icmp ult i64 %j1, 16
  %fmore = and i1 %fwithin, %fshort
  br i1 %fmore, label %fast, label %exit
loop:
  %i = phi i64 [ 0, %entry ], [ %i1, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %sum1, %loop ]
  %slot = getelementptr inbounds i8, ptr %a, i64 %i
  store i32 %sum, ptr %slot, align 4
  %v = load i32, ptr %cell, align 4
  %sum1 = add i32 %sum, %v
  %i1 = add i64 %i, 4
  %within = icmp ult i64 %i1, %size
  %short = icmp ult i64 %i1, 16
  %more = and i1 %within, %short
  br i1 %more, label %loop, label %exit
exit:
  %r = phi i32 [ %fsum1, %fast ], [ %sum1, %loop ]
  ret i32 %r
}
