; run: check
; verdict: unknown
; Every execution goes beyond the bound, so there is nothing to say of those within it.

define i32 @src() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %bits = phi i32 [ 0, %entry ], [ %flipped, %loop ]
  %flipped = xor i32 %bits, 1
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 100000
  br i1 %more, label %loop, label %exit
exit:
  %difference = xor i32 %flipped, %next
  %parity = and i32 %difference, 1
  ret i32 %parity
}

define i32 @tgt() {
entry:
  ret i32 0
}
