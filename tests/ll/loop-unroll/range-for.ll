; run: opt -O3
; A loop from one constant offset of a pointer to another has a known count, so the array becomes registers.
; check-not: alloca
; check-not: br
; check: ret

define i32 @sum(i32 %a, i32 %b) {
entry:
  %array = alloca [2 x i32]
  %second = getelementptr inbounds i32, ptr %array, i64 1
  %end = getelementptr inbounds i32, ptr %array, i64 2
  store i32 %a, ptr %array
  store i32 %b, ptr %second
  br label %test
test:
  %at = phi ptr [ %array, %entry ], [ %next, %body ]
  %sum = phi i32 [ 0, %entry ], [ %more, %body ]
  %goes_on = icmp ne ptr %at, %end
  br i1 %goes_on, label %body, label %exit
body:
  %x = load i32, ptr %at
  %more = add i32 %sum, %x
  %next = getelementptr inbounds i32, ptr %at, i64 1
  br label %test
exit:
  ret i32 %sum
}

; The proof of the last test does not follow forty steps.
; check-not: br
; check: ret
define void @long(ptr %first) {
entry:
  %end = getelementptr inbounds i32, ptr %first, i64 40
  br label %body
body:
  %at = phi ptr [ %first, %entry ], [ %next, %body ]
  store volatile i32 0, ptr %at
  %next = getelementptr inbounds i32, ptr %at, i64 1
  %is_done = icmp eq ptr %next, %end
  br i1 %is_done, label %exit, label %body
exit:
  ret void
}
