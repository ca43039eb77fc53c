; run: check
; verdict: refuted
; The target steps over an odd bound, for ever.
; check: the target loops for ever
define void @src(ptr addrspace(1) %p, i32 %n) {
entry:
  %ok = icmp ne i32 %n, 0
  call void @llvm.assume(i1 %ok)
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 2
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
define void @tgt(ptr addrspace(1) %p, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 2
  %more = icmp ne i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
