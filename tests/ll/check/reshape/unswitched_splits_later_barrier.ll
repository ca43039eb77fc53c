; run: check
; verdict: refuted
; The one barrier after the loop becomes one in each case.
declare void @llvm.nvvm.barrier.cta.sync.aligned.all(i32)

define void @src(ptr %p, i32 %n, i1 %c) convergent {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %slot = getelementptr i32, ptr %p, i32 %i
  br i1 %c, label %then, label %else
then:
  store i32 %i, ptr %slot
  br label %latch
else:
  store i32 7, ptr %slot
  br label %latch
latch:
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  ret void
}

define void @tgt(ptr %p, i32 %n, i1 %c) convergent {
entry:
  br i1 %c, label %loop.a, label %loop.b
loop.a:
  %i.a = phi i32 [ 0, %entry ], [ %next.a, %loop.a ]
  %slot.a = getelementptr i32, ptr %p, i32 %i.a
  store i32 %i.a, ptr %slot.a
  %next.a = add i32 %i.a, 1
  %more.a = icmp ult i32 %next.a, %n
  br i1 %more.a, label %loop.a, label %exit
loop.b:
  %i.b = phi i32 [ 0, %entry ], [ %next.b, %loop.b ]
  %slot.b = getelementptr i32, ptr %p, i32 %i.b
  store i32 7, ptr %slot.b
  %next.b = add i32 %i.b, 1
  %more.b = icmp ult i32 %next.b, %n
  br i1 %more.b, label %loop.b, label %other
exit:
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  ret void
other:
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  ret void
}
