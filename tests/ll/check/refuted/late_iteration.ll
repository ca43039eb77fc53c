; run: check
; verdict: refuted
; Only iteration 20,000 differs, and the loop takes a quarter of %n.
; check: %n = 800
define void @src(ptr addrspace(1) %p, i32 %n) {
entry:
  %m = lshr i32 %n, 2
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr i32, ptr addrspace(1) %p, i32 %i
  store i32 1, ptr addrspace(1) %at
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %m
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
define void @tgt(ptr addrspace(1) %p, i32 %n) {
entry:
  %m = lshr i32 %n, 2
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %is = icmp eq i32 %i, 20000
  %v = select i1 %is, i32 0, i32 1
  %at = getelementptr i32, ptr addrspace(1) %p, i32 %i
  store i32 %v, ptr addrspace(1) %at
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %m
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
