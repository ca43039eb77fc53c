; run: scripted
; A claim about a value is proved before it is used.

define i32 @true_chain(i8 %a) {
  %x = zext i8 %a to i32 ; hint: within 0..255
  %y = mul i32 %x, 3 ; hint: within 0..765
  %masked = and i32 %y, 1023 ; proved: use %y
  ret i32 %masked
}

define i32 @false_range(i8 %a) {
  %x = zext i8 %a to i32 ; hint: within 0..255
  %y = mul i32 %x, 5 ; hint: within 0..765
  %masked = and i32 %y, 1023 ; refuted: use %y
  ret i32 %masked
}

define i32 @false_bits(i32 %a) {
  %x = shl i32 %a, 1 ; hint: bits 3 are 0
  %masked = and i32 %x, -4 ; refuted: use %x
  ret i32 %masked
}

; It is true on entry, and of the first thousand iterations.
define i32 @not_inductive(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ] ; hint: within 0..1023
  %masked = and i32 %i, 1023 ; dropped: use %i
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %masked
}

define i32 @false_on_entry(i32 %start, i1 %again) {
entry:
  br label %loop
loop:
  %i = phi i32 [ %start, %entry ], [ %masked, %loop ] ; hint: within 0..255
  %masked = and i32 %i, 255 ; refuted: use %i
  br i1 %again, label %loop, label %exit
exit:
  ret i32 %masked
}

; An empty range would prove anything.
define i32 @contradictory(i32 %x, i1 %again) {
entry:
  br label %loop
loop:
  %i = phi i32 [ %x, %entry ], [ %i, %loop ] ; hint: within 5..4
  %other = add i32 %i, 1 ; refuted: use %i
  br i1 %again, label %loop, label %exit
exit:
  ret i32 %other
}

; It holds only after the call has returned.
define void @assumed_too_late(i32 %a) {
  %x = xor i32 %a, 1 ; hint: within 0..255
  %masked = and i32 %x, 255 ; dropped: use %x
  call void @use(i32 %masked)
  %small = icmp ult i32 %x, 256
  call void @llvm.assume(i1 %small)
  ret void
}

define i32 @false_twin(i32 %a) {
  %x = add i32 %a, 1
  %y = add i32 %a, 1 ; refuted: %y = add i32 %a, 2 ; hint: stands for %x
  ret i32 %y
}

declare void @use(i32)

; %index is -1 in the first iteration and poison in the others, and only the first excuses the `noundef`.
define void @twin_in_a_loop_ahead(ptr %out, i32 noundef %n) {
entry:
  %start = add i32 -1, 0 ; hint: stands for %index
  %r = call i32 @llvm.umax.i32(i32 noundef %start, i32 0)
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %index = add nuw i32 %i, -1
  %value = add i32 %i, -1
  store volatile i32 %value, ptr %out ; dropped: store volatile i32 %r, ptr %out
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
