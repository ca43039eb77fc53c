; run: check
; verdict: proved
; Peeling only renames the instances of the barrier.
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
  br i1 %any, label %first, label %exit
first:
  store i32 1, ptr %p
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  br label %test
test:
  %i = phi i32 [ 1, %first ], [ %next, %body ]
  %sum = phi i32 [ 1, %first ], [ %total, %body ]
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
  %result = phi i32 [ 1, %entry ], [ %sum, %test ]
  ret i32 %result
}
