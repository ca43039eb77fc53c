; run: check
; verdict: proved
; The barrier is not copied, and each iteration keeps its number.
declare void @llvm.nvvm.barrier.cta.sync.aligned.all(i32)

define i32 @src(ptr %p, i32 %n) convergent {
entry:
  br label %test
test:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %sum = phi i32 [ 1, %entry ], [ %total, %body ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %exit
body:
  %slot = getelementptr i32, ptr %p, i32 %i
  store i32 %sum, ptr %slot
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  %total = add i32 %sum, %i
  %next = add i32 %i, 1
  br label %test
exit:
  ret i32 %sum
}

define i32 @tgt(ptr %p, i32 %n) convergent {
entry:
  %any = icmp slt i32 0, %n
  br i1 %any, label %body, label %exit
body:
  %s = phi i32 [ 1, %entry ], [ %total, %body ]
  %j = phi i32 [ 0, %entry ], [ %next, %body ]
  %slot = getelementptr i32, ptr %p, i32 %j
  store i32 %s, ptr %slot
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  %total = add i32 %s, %j
  %next = add i32 %j, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %body, label %exit
exit:
  %result = phi i32 [ 1, %entry ], [ %total, %body ]
  ret i32 %result
}
