; run: opt --passes=simplify
; The counter's bounds make it positive. They go to the validator as an invariant.
; rewrites: sdiv-by-power-to-lshr
; check: %word = lshr i32 %i, 2

define void @f(ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %word = sdiv i32 %i, 4
  store volatile i32 %word, ptr %p
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, 32
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
