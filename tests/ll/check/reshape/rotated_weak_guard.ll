; run: check
; verdict: refuted
; With n = 0 the guard lets one iteration through.

define i32 @src(ptr %p, i32 %n) {
entry:
  br label %test
test:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %sum = phi i32 [ 1, %entry ], [ %total, %body ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %exit
body:
  %slot = getelementptr i32, ptr %p, i32 %i
  store i32 %sum, ptr %slot
  %total = add i32 %sum, %i
  %next = add i32 %i, 1
  br label %test
exit:
  ret i32 %sum
}

define i32 @tgt(ptr %p, i32 %n) {
entry:
  %any = icmp sle i32 0, %n
  br i1 %any, label %body, label %exit
body:
  %s = phi i32 [ 1, %entry ], [ %total, %body ]
  %j = phi i32 [ 0, %entry ], [ %next, %body ]
  %slot = getelementptr i32, ptr %p, i32 %j
  store i32 %s, ptr %slot
  %total = add i32 %s, %j
  %next = add i32 %j, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %body, label %exit
exit:
  %result = phi i32 [ 1, %entry ], [ %total, %body ]
  ret i32 %result
}
