; run: scripted
; Loops are proved by induction, so a difference that takes many iterations to show is found out.
define i8 @bits_move_up(i32 %seed, i32 %n) {
entry:
  %start = and i32 %seed, 255 ; proved: use %seed
  br label %loop
loop:
  %h = phi i32 [ %start, %entry ], [ %next, %loop ] ; hint: 0xff
  %i = phi i32 [ 0, %entry ], [ %i1, %loop ]
  %next = mul i32 %h, 33 ; hint: 0xff
  %i1 = add i32 %i, 1
  %more = icmp ult i32 %i1, %n
  br i1 %more, label %loop, label %exit
exit:
  %low = trunc i32 %next to i8
  ret i8 %low
}

define i8 @bits_move_down(i32 %seed, i32 %n) {
entry:
  %start = and i32 %seed, 16777215 ; refuted: use %seed
  br label %loop
loop:
  %h = phi i32 [ %start, %entry ], [ %next, %loop ] ; hint: 0xffffff
  %i = phi i32 [ 0, %entry ], [ %i1, %loop ]
  %next = lshr i32 %h, 1 ; hint: 0x7fffff
  %i1 = add i32 %i, 1
  %more = icmp ult i32 %i1, %n
  br i1 %more, label %loop, label %exit
exit:
  %low = trunc i32 %next to i8
  ret i8 %low
}

define void @ring_wraps_late(ptr %ring, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %i1, %loop ]
  %index = and i32 %i, 1023 ; refuted: use %i
  %slot = getelementptr i32, ptr %ring, i32 %index
  store i32 %i, ptr %slot
  %i1 = add i32 %i, 1
  %more = icmp ult i32 %i1, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define void @never_ends(i32 noundef %x) {
entry:
  br label %loop
loop:
  %bits = phi i32 [ %x, %entry ], [ %rest, %loop ]
  %rest = lshr i32 %bits, 1 ; refuted: %rest = ashr i32 %bits, 1
  %done = icmp eq i32 %rest, 0
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

define i8 @irreducible(i32 %seed, i1 %c, ptr %stop) {
entry:
  %start = and i32 %seed, 255 ; proved: use %seed
  %other = and i32 %seed, 127 ; dropped: use %seed
  br i1 %c, label %ping, label %pong
ping:
  %a = phi i32 [ %start, %entry ], [ %b1, %pong ] ; hint: 0xff
  %a1 = add i32 %a, 3 ; hint: 0xff
  %done = load volatile i1, ptr %stop
  br i1 %done, label %exit, label %pong
pong:
  %b = phi i32 [ %other, %entry ], [ %a1, %ping ] ; hint: 0xff
  %b1 = shl i32 %b, 1 ; hint: 0xff
  br label %ping
exit:
  %low = trunc i32 %a1 to i8
  ret i8 %low
}
