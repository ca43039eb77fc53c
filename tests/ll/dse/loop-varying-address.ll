; run: opt --passes=dse
; Once a loop has gone round, an address computed in it names other bytes.
; rewrites: none

define void @killed_only_the_last_time(ptr %a, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %p = getelementptr i32, ptr %a, i64 %i
  store i32 0, ptr %p
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  store i32 1, ptr %p
  ret void
}

define i32 @read_in_the_next_iteration() {
entry:
  %a = alloca [9 x i32]
  store i32 5, ptr %a
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %next = add i64 %i, 1
  %this = getelementptr i32, ptr %a, i64 %i
  %following = getelementptr i32, ptr %a, i64 %next
  %x = load i32, ptr %this
  %y = mul i32 %x, 3
  store i32 %y, ptr %following
  %more = icmp ult i64 %next, 8
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %x
}

define void @irreducible(ptr %a, i1 %c, i64 %n) {
entry:
  br i1 %c, label %left, label %right
left:
  %i = phi i64 [ 0, %entry ], [ %j, %right ]
  %p = getelementptr i32, ptr %a, i64 %i
  store i32 0, ptr %p
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %right, label %exit
right:
  %j = phi i64 [ 1, %entry ], [ %next, %left ]
  br label %left
exit:
  store i32 1, ptr %p
  ret void
}
