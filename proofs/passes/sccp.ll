; passes: sccp
@table = constant [2 x i32] [i32 5, i32 7]
@filled = externally_initialized constant i32 0

; The loop could only change %v on an edge that is never taken.
; check: @optimistic
; check: ret i32 8
define i32 @optimistic(i1 %more) {
entry:
  br label %loop
loop:
  %v = phi i32 [ 1, %entry ], [ %next, %loop ]
  %odd = icmp ne i32 %v, 1
  %next = select i1 %odd, i32 2, i32 1
  br i1 %more, label %loop, label %done
done:
  %seven = load i32, ptr getelementptr (i8, ptr @table, i64 4)
  %r = add i32 %next, %seven
  ret i32 %r
}

; check: ret float 1.500000e+00
define float @quotient() {
  %r = fdiv float 3.0, 2.0
  ret float %r
}

; check: load i32, ptr @filled
define i32 @from_the_host() {
  %r = load i32, ptr @filled
  ret i32 %r
}

; check: @once
; check-not: phi
define i32 @once(i32 %x) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 1, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %new, %loop ]
  %new = add i32 %sum, %x
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, 2
  br i1 %more, label %loop, label %done
done:
  ret i32 %new
}
