; run: check
; The iterations beyond a bound that is tried excuse nothing.
; verdict: refuted | unknown | bounded

define void @src(ptr %p, i32 noundef %n) {
entry:
  br label %test
test:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %more = icmp ult i32 %i, %n
  br i1 %more, label %body, label %exit
body:
  store volatile i32 %i, ptr %p
  %next = add i32 %i, 1
  br label %test
exit:
  ret void
}

define void @tgt(ptr %p, i32 noundef %n) {
entry:
  br label %test0
test0:
  %more0 = icmp ult i32 0, %n
  br i1 %more0, label %body0, label %exit
body0:
  store volatile i32 0, ptr %p
  br label %test1
test1:
  %more1 = icmp ult i32 1, %n
  br i1 %more1, label %body1, label %exit
body1:
  store volatile i32 1, ptr %p
  br label %test2
test2:
  %more2 = icmp ult i32 2, %n
  br i1 %more2, label %body2, label %exit
body2:
  store volatile i32 2, ptr %p
  br label %test3
test3:
  %more3 = icmp ult i32 3, %n
  br i1 %more3, label %body3, label %exit
body3:
  store volatile i32 3, ptr %p
  br label %exit
exit:
  ret void
}
