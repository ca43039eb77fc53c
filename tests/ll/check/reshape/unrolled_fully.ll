; run: check
; verdict: proved
; Three iterations are all that there are, and unrolling only renames the instances of the barrier.
declare void @llvm.nvvm.barrier.cta.sync.aligned.all(i32)

define i32 @src(ptr %p) convergent {
entry:
  br label %test
test:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %sum = phi i32 [ 1, %entry ], [ %total, %body ]
  %more = icmp slt i32 %i, 3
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

define i32 @tgt(ptr %p) convergent {
entry:
  %slot.0 = getelementptr i32, ptr %p, i32 0
  store i32 1, ptr %slot.0
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  %slot.1 = getelementptr i32, ptr %p, i32 1
  store i32 1, ptr %slot.1
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  %slot.2 = getelementptr i32, ptr %p, i32 2
  store i32 2, ptr %slot.2
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  ret i32 4
}
