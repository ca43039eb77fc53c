; run: check
; verdict: refuted | unknown
; The loop computes nothing, but other threads wait in it.
declare void @llvm.nvvm.barrier.cta.sync.aligned.all(i32)

define i32 @src(i32 %n) mustprogress convergent {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  %more = icmp ne i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i32 0
}

define i32 @tgt(i32 %n) mustprogress convergent {
entry:
  ret i32 0
}
