; A loop may go if all that it does is end.

; case: ends is proved by copy
define void @ends(ptr %p, i32 %n) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %j, %head ]
  %j = add i32 %i, 1
  %c = icmp ne i32 %j, %n
  br i1 %c, label %head, label %exit
exit:
  ret void
}
define void @ends.tgt(ptr %p, i32 %n) {
entry:
  br label %exit
exit:
  ret void
}

; An even step never comes to an odd limit.
; case: spins is unproved by copy
define void @spins(ptr %p, i32 %n) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %j, %head ]
  %j = add i32 %i, 2
  %c = icmp ne i32 %j, %n
  br i1 %c, label %head, label %exit
exit:
  ret void
}
define void @spins.tgt(ptr %p, i32 %n) {
entry:
  br label %exit
exit:
  ret void
}

; case: writes is unproved by copy
define void @writes(ptr %p, i32 %n) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %j, %head ]
  store i32 %i, ptr %p
  %j = add i32 %i, 1
  %c = icmp ne i32 %j, %n
  br i1 %c, label %head, label %exit
exit:
  ret void
}
define void @writes.tgt(ptr %p, i32 %n) {
entry:
  br label %exit
exit:
  ret void
}
