; passes: loop-reduce
; rewrites: wrapping wrapping product

; check: loop:
; check-not: mul
; check: done:
define void @rows(ptr %p, i32 %width, i32 %x) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %row = mul nsw i32 %i, %width
  %at = add nsw i32 %row, %x
  store volatile i32 %at, ptr %p
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, 3
  br i1 %more, label %loop, label %done
done:
  ret void
}
