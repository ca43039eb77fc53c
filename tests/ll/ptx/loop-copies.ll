; run: opt --passes= --emit=ptx
; Each phi is dead once its next value is computed, so one register serves for both.
; check: $L1:
; check-not: mov
; check: bra $L1;
define i32 @sum(ptr %p, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %more, %loop ]
  %place = getelementptr i32, ptr %p, i32 %i
  %item = load i32, ptr %place
  %more = add i32 %sum, %item
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret i32 %more
}

; The exit reads the counter through a folded index, after the latch has its next value.
; check: .func last(
; check: $L1:
; check: mov.b32
; check: bra $L1;
define void @last(ptr %p, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add nsw i32 %i, 1
  %done = icmp eq i32 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  %place = getelementptr i32, ptr %p, i32 %next
  store i32 0, ptr %place
  ret void
}
