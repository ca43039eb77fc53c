; run: check
; verdict: refuted
; The loop has a fourth iteration.

define i32 @src(ptr %p) {
entry:
  %slot.0 = getelementptr i32, ptr %p, i32 0
  store i32 1, ptr %slot.0
  %slot.1 = getelementptr i32, ptr %p, i32 1
  store i32 1, ptr %slot.1
  %slot.2 = getelementptr i32, ptr %p, i32 2
  store i32 2, ptr %slot.2
  ret i32 4
}

define i32 @tgt(ptr %p) {
entry:
  br label %test
test:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %sum = phi i32 [ 1, %entry ], [ %total, %body ]
  %more = icmp slt i32 %i, 4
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
