; run: check
; verdict: refuted
; The two agree for the first 16 counts. What the target does beyond a bound must not be overlooked.

define void @src(ptr %p, i32 noundef %x) {
entry:
  %n = and i32 %x, 15
  store i32 %n, ptr %p
  ret void
}

define void @tgt(ptr %p, i32 noundef %x) {
entry:
  %n = and i32 %x, 31
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  store i32 %i, ptr %p
  %next = add i32 %i, 1
  %more = icmp ult i32 %i, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
