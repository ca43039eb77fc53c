; run: opt --passes=bdce
; Only the low byte of the hash is ever demanded, round the loop and after it.
; rewrites: needless-mask
; check: %hash = phi i32 [ 1, %entry ], [ %mixed, %loop ]
; check: %scaled = mul i32 %hash, 33

define i8 @f(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %hash = phi i32 [ 1, %entry ], [ %masked, %loop ]
  %scaled = mul nuw i32 %hash, 33
  %mixed = xor i32 %scaled, %i
  %masked = and i32 %mixed, 65535
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  %low = trunc i32 %masked to i8
  ret i8 %low
}
