; run: opt --passes=loop-unroll
; A folded branch has one way, so it cannot keep two weights.
; rewrites: full
; check-not: !prof
define void @twice(ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  store volatile i32 %i, ptr %p
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, 2
  br i1 %more, label %loop, label %done, !prof !0
done:
  ret void
}

!0 = !{!"branch_weights", i32 1, i32 1}
