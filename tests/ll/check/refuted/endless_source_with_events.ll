; run: check
; verdict: refuted
; Neither side ends, but their second stores differ.
define void @src(ptr addrspace(1) %p, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  store volatile i32 %i, ptr addrspace(1) %p
  %next = add i32 %i, 1
  %more = icmp eq i32 0, 0
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
define void @tgt(ptr addrspace(1) %p, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  store volatile i32 0, ptr addrspace(1) %p
  %next = add i32 %i, 1
  %more = icmp eq i32 0, 0
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
