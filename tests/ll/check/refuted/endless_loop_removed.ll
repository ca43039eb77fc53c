; run: check
; verdict: refuted
; With an odd bound the source never ends, and nothing says that it must.
; check: the source loops for ever
define void @src(ptr addrspace(1) %p, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 2
  %more = icmp ne i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  store i32 1, ptr addrspace(1) %p
  ret void
}
define void @tgt(ptr addrspace(1) %p, i32 %n) {
  store i32 1, ptr addrspace(1) %p
  ret void
}
