; run: check
; verdict: refuted
; The target stops one short of 10,000.
define void @src(ptr addrspace(1) %p, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr i32, ptr addrspace(1) %p, i32 %i
  store i32 1, ptr addrspace(1) %at
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, 10000
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
define void @tgt(ptr addrspace(1) %p, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr i32, ptr addrspace(1) %p, i32 %i
  store i32 1, ptr addrspace(1) %at
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, 9999
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
