; run: check
; verdict: refuted
; An odd count runs one iteration too many.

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
  br label %test
test:
  %i = phi i32 [ 0, %entry ], [ %next.1, %body.1 ]
  %sum = phi i32 [ 1, %entry ], [ %total.1, %body.1 ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %exit
body:
  %slot = getelementptr i32, ptr %p, i32 %i
  store i32 %sum, ptr %slot
  %total = add i32 %sum, %i
  %next = add i32 %i, 1
  %more.1 = icmp slt i32 %next, %n
  br label %body.1
body.1:
  %slot.1 = getelementptr i32, ptr %p, i32 %next
  store i32 %total, ptr %slot.1
  %total.1 = add i32 %total, %next
  %next.1 = add i32 %i, 2
  br label %test
exit:
  %result = phi i32 [ %sum, %test ]
  ret i32 %result
}
