; run: check
; verdict: bounded
; check: more than 8 iterations
; The result is always 0, but that takes an invariant of a loop that only the source has.

define i32 @src(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %bits = phi i32 [ 0, %entry ], [ %flipped, %loop ]
  %flipped = xor i32 %bits, 1
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  %difference = xor i32 %flipped, %next
  %parity = and i32 %difference, 1
  ret i32 %parity
}

define i32 @tgt(i32 %n) {
entry:
  ret i32 0
}
