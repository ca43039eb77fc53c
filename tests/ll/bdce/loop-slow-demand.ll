; run: opt --passes=bdce
; Demand climbs one bit with each visit, and reaches bit 30 long after the limit on visits. It must not stop
; short.
; rewrites: none

define i1 @f(i32 %x, i32 %n) {
entry:
  %seed = or i32 %x, 1073741824
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %bits = phi i32 [ %seed, %entry ], [ %shifted, %loop ]
  %shifted = lshr i32 %bits, 1
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  %last = trunc i32 %shifted to i1
  ret i1 %last
}
