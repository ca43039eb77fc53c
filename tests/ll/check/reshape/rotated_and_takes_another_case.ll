; run: check
; A switch on a constant goes to its own case.
; verdict: refuted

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
  switch i32 2, label %start [ i32 1, label %start
                               i32 2, label %exit ]
start:
  %any = icmp ult i32 0, %n
  br i1 %any, label %body, label %exit
body:
  %i = phi i32 [ 0, %start ], [ %next, %body ]
  store volatile i32 %i, ptr %p
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %body, label %exit
exit:
  ret void
}
