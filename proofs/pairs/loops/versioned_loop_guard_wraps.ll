; expect: refuted
; why: The loop stops early at a zero sum, so the caller may pass a huge n for no limit. Then address + size wraps, and the guard takes the cell to lie past the end.
target datalayout = "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

define i32 @src(ptr %a, ptr %cell, i64 noundef range(i64 4611686018427387900, 4611686018427387904) %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i1, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %sum1, %loop ]
  %slot = getelementptr inbounds i32, ptr %a, i64 %i
  store i32 %sum, ptr %slot, align 4
  %v = load i32, ptr %cell, align 4
  %sum1 = add i32 %sum, %v
  %i1 = add i64 %i, 1
  %within = icmp ult i64 %i1, %n
  %live = icmp ne i32 %sum1, 0
  %more = and i1 %within, %live
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %sum1
}

define i32 @tgt(ptr %a, ptr %cell, i64 noundef range(i64 4611686018427387900, 4611686018427387904) %n) {
entry:
  %from = ptrtoint ptr %a to i64
  %at = ptrtoint ptr %cell to i64
  %bytes = shl nuw i64 %n, 2
  %end = add i64 %from, %bytes
  %apart = icmp uge i64 %at, %end
  %once = load i32, ptr %cell, align 4
  br i1 %apart, label %fast, label %loop
fast:
  %j = phi i64 [ 0, %entry ], [ %j1, %fast ]
  %fsum = phi i32 [ 0, %entry ], [ %fsum1, %fast ]
  %fslot = getelementptr inbounds i32, ptr %a, i64 %j
  store i32 %fsum, ptr %fslot, align 4
  %fsum1 = add i32 %fsum, %once
  %j1 = add i64 %j, 1
  %fwithin = icmp ult i64 %j1, %n
  %flive = icmp ne i32 %fsum1, 0
  %fmore = and i1 %fwithin, %flive
  br i1 %fmore, label %fast, label %exit
loop:
  %i = phi i64 [ 0, %entry ], [ %i1, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %sum1, %loop ]
  %slot = getelementptr inbounds i32, ptr %a, i64 %i
  store i32 %sum, ptr %slot, align 4
  %v = load i32, ptr %cell, align 4
  %sum1 = add i32 %sum, %v
  %i1 = add i64 %i, 1
  %within = icmp ult i64 %i1, %n
  %live = icmp ne i32 %sum1, 0
  %more = and i1 %within, %live
  br i1 %more, label %loop, label %exit
exit:
  %r = phi i32 [ %fsum1, %fast ], [ %sum1, %loop ]
  ret i32 %r
}
