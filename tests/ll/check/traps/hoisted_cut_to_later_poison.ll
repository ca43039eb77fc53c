; run: check
; verdict: refuted | unknown | bounded
; The source stores -1, 0, 1, ... and the target stores -1 every time. %index is -1 in the first iteration and
; poison in the others, so it may not stand for the operand of a hoisted call whose `noundef` is excused by the
; first iteration alone.
declare i32 @llvm.umax.i32(i32, i32)

define void @src(ptr %out, i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %first = icmp eq i32 %i, 0
  br i1 %first, label %once, label %latch
once:
  %index = add nuw i32 %i, -1
  %r = call i32 @llvm.umax.i32(i32 noundef %index, i32 0)
  br label %latch
latch:
  %value = add i32 %i, -1
  store volatile i32 %value, ptr %out
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define void @tgt(ptr %out, i32 noundef %n) {
entry:
  %r = call i32 @llvm.umax.i32(i32 noundef -1, i32 0)
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  store volatile i32 %r, ptr %out
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
