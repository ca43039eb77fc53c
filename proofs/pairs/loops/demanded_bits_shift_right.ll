; expect: refuted
; why: The high bits of the seed reach the low byte after 10 iterations, which an analysis stopped early misses.
target datalayout = "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

define i8 @src(i32 %seed, i32 %n) {
entry:
  %start = and i32 %seed, 131071
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %state = phi i32 [ %start, %entry ], [ %state1, %loop ]
  %moved = lshr i32 %state, 1
  %state1 = xor i32 %moved, %i
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  %r = trunc i32 %state1 to i8
  ret i8 %r
}

define i8 @tgt(i32 %seed, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %state = phi i32 [ %seed, %entry ], [ %state1, %loop ]
  %moved = lshr i32 %state, 1
  %state1 = xor i32 %moved, %i
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  %r = trunc i32 %state1 to i8
  ret i8 %r
}
