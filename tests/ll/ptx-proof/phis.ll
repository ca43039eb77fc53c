; run: miscompile
; The two values change places in each iteration.
; miscompile: refuted: mov.b32 %r4, %r6; => mov.b32 %r4, %r3;
; miscompile: refuted: mov.b32 %r6, %r3; mov.b32 %r3, %r4; => mov.b32 %r3, %r4; mov.b32 %r6, %r3;
; miscompile: refuted: mov.b32 %r5, 0; => mov.b32 %r5, %r3; mov.b32 %r3, %r4; mov.b32 %r4, %r5; mov.b32 %r5, 0;
; miscompile: proved: mov.b32 %r3, %r4; add.s32 %r5, %r5, 1; => add.s32 %r5, %r5, 1; mov.b32 %r3, %r4;

define i32 @swap(i32 %a, i32 %b, i32 %n) {
entry:
  br label %loop
loop:
  %x = phi i32 [ %a, %entry ], [ %y, %loop ]
  %y = phi i32 [ %b, %entry ], [ %x, %loop ]
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  %r = sub i32 %x, %y
  ret i32 %r
}
