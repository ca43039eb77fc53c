; Loads that become a phi of what each way into their block has loaded or stored.

declare void @event()

; case: diamond is proved by turns: %x joins s %early; %x becomes %m
define i32 @diamond(ptr %p, ptr %q, i1 %c, i32 %v) {
entry:
  br i1 %c, label %a, label %b
a:
  store i32 %v, ptr %p ; as s
  br label %join
b:
  br label %join
join:
  %x = load i32, ptr %p
  ret i32 %x
}
define i32 @diamond.tgt(ptr %p, ptr %q, i1 %c, i32 %v) {
entry:
  br i1 %c, label %a, label %b
a:
  store i32 %v, ptr %p ; as s
  br label %join
b:
  %early = load i32, ptr %p
  br label %join
join:
  %m = phi i32 [ %v, %a ], [ %early, %b ]
  ret i32 %m
}

; case: written_on_the_way is unproved by turns: %x joins s %early; %x becomes %m
; The pointers may be equal.
define i32 @written_on_the_way(ptr %p, ptr %q, i1 %c, i32 %v) {
entry:
  br i1 %c, label %a, label %b
a:
  store i32 %v, ptr %p ; as s
  store i32 0, ptr %q
  br label %join
b:
  br label %join
join:
  %x = load i32, ptr %p
  ret i32 %x
}
define i32 @written_on_the_way.tgt(ptr %p, ptr %q, i1 %c, i32 %v) {
entry:
  br i1 %c, label %a, label %b
a:
  store i32 %v, ptr %p ; as s
  store i32 0, ptr %q
  br label %join
b:
  %early = load i32, ptr %p
  br label %join
join:
  %m = phi i32 [ %v, %a ], [ %early, %b ]
  ret i32 %m
}

; case: written_in_the_join is unproved by turns: %x joins s %early; %x becomes %m
define i32 @written_in_the_join(ptr %p, ptr %q, i1 %c, i32 %v) {
entry:
  br i1 %c, label %a, label %b
a:
  store i32 %v, ptr %p ; as s
  br label %join
b:
  br label %join
join:
  store i32 0, ptr %q
  %x = load i32, ptr %p
  ret i32 %x
}
define i32 @written_in_the_join.tgt(ptr %p, ptr %q, i1 %c, i32 %v) {
entry:
  br i1 %c, label %a, label %b
a:
  store i32 %v, ptr %p ; as s
  br label %join
b:
  %early = load i32, ptr %p
  br label %join
join:
  %m = phi i32 [ %v, %a ], [ %early, %b ]
  store i32 0, ptr %q
  ret i32 %m
}

; case: other_pointer is unproved by turns: %x joins s %early; %x becomes %m
define i32 @other_pointer(ptr %p, ptr %q, i1 %c, i32 %v) {
entry:
  br i1 %c, label %a, label %b
a:
  store i32 %v, ptr %q ; as s
  br label %join
b:
  br label %join
join:
  %x = load i32, ptr %p
  ret i32 %x
}
define i32 @other_pointer.tgt(ptr %p, ptr %q, i1 %c, i32 %v) {
entry:
  br i1 %c, label %a, label %b
a:
  store i32 %v, ptr %q ; as s
  br label %join
b:
  %early = load i32, ptr %p
  br label %join
join:
  %m = phi i32 [ %v, %a ], [ %early, %b ]
  ret i32 %m
}

; case: more_aligned is unproved by turns: %x joins s %early; %x becomes %m
define i32 @more_aligned(ptr %p, ptr %q, i1 %c, i32 %v) {
entry:
  br i1 %c, label %a, label %b
a:
  store i32 %v, ptr %p ; as s
  br label %join
b:
  br label %join
join:
  %x = load i32, ptr %p
  ret i32 %x
}
define i32 @more_aligned.tgt(ptr %p, ptr %q, i1 %c, i32 %v) {
entry:
  br i1 %c, label %a, label %b
a:
  store i32 %v, ptr %p ; as s
  br label %join
b:
  %early = load i32, ptr %p, align 8
  br label %join
join:
  %m = phi i32 [ %v, %a ], [ %early, %b ]
  ret i32 %m
}

; case: may_not_arrive is unproved by turns: %x joins s %early; %x becomes %m
; The new load also runs where the source returns.
define i32 @may_not_arrive(ptr %p, ptr %q, i1 %c, i32 %v) {
entry:
  br i1 %c, label %a, label %b
a:
  store i32 %v, ptr %p ; as s
  br label %join
b:
  %d = icmp eq ptr %p, null
  br i1 %d, label %out, label %join
out:
  ret i32 0
join:
  %x = load i32, ptr %p
  ret i32 %x
}
define i32 @may_not_arrive.tgt(ptr %p, ptr %q, i1 %c, i32 %v) {
entry:
  br i1 %c, label %a, label %b
a:
  store i32 %v, ptr %p ; as s
  br label %join
b:
  %d = icmp eq ptr %p, null
  %early = load i32, ptr %p
  br i1 %d, label %out, label %join
out:
  ret i32 0
join:
  %m = phi i32 [ %v, %a ], [ %early, %b ]
  ret i32 %m
}

; case: carried is proved by turns: %x joins first last; %x becomes %m
define void @carried(ptr %p, i64 %n) {
entry:
  %start = getelementptr i32, ptr %p, i64 0
  store i32 1, ptr %start ; as first
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr i32, ptr %p, i64 %i
  %x = load i32, ptr %at
  %y = mul i32 %x, 3
  %next = add i64 %i, 1
  %to = getelementptr i32, ptr %p, i64 %next
  store i32 %y, ptr %to ; as last
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
define void @carried.tgt(ptr %p, i64 %n) {
entry:
  %start = getelementptr i32, ptr %p, i64 0
  store i32 1, ptr %start ; as first
  br label %loop
loop:
  %m = phi i32 [ 1, %entry ], [ %y, %loop ]
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr i32, ptr %p, i64 %i
  %y = mul i32 %m, 3
  %next = add i64 %i, 1
  %to = getelementptr i32, ptr %p, i64 %next
  store i32 %y, ptr %to ; as last
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; case: same_name_other_iteration is unproved by turns: %x joins first last; %x becomes %m
; The next iteration has another `%at`.
define void @same_name_other_iteration(ptr %p, i64 %n) {
entry:
  %start = getelementptr i32, ptr %p, i64 0
  store i32 1, ptr %start ; as first
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr i32, ptr %p, i64 %i
  %x = load i32, ptr %at
  %y = mul i32 %x, 3
  %next = add i64 %i, 1
  %to = getelementptr i32, ptr %p, i64 %next
  store i32 %y, ptr %at ; as last
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
define void @same_name_other_iteration.tgt(ptr %p, i64 %n) {
entry:
  %start = getelementptr i32, ptr %p, i64 0
  store i32 1, ptr %start ; as first
  br label %loop
loop:
  %m = phi i32 [ 1, %entry ], [ %y, %loop ]
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr i32, ptr %p, i64 %i
  %y = mul i32 %m, 3
  %next = add i64 %i, 1
  %to = getelementptr i32, ptr %p, i64 %next
  store i32 %y, ptr %at ; as last
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
