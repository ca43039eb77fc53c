; run: check
; verdict: refuted | unknown | bounded
; The source sends out p[0], p[1], ... and the target p[0] every time. %once.at is p in the first iteration and
; poison in the others, so it may not stand for the address of the hoisted load.
define void @src(ptr addrspace(4) noundef %p, ptr %out, i64 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %at = getelementptr i8, ptr addrspace(4) %p, i64 %i
  %first = icmp eq i64 %i, 0
  br i1 %first, label %once, label %latch
once:
  %less = add nuw i64 %i, -1
  %j = add i64 %less, 1
  %once.at = getelementptr i8, ptr addrspace(4) %p, i64 %j
  %v = load i8, ptr addrspace(4) %once.at
  br label %latch
latch:
  %w = load i8, ptr addrspace(4) %at
  store volatile i8 %w, ptr %out
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define void @tgt(ptr addrspace(4) noundef %p, ptr %out, i64 noundef %n) {
entry:
  %v = load i8, ptr addrspace(4) %p
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  store volatile i8 %v, ptr %out
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
