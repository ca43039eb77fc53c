; run: scripted
; A cycle with two entries may start an iteration at either, whichever it was entered by.

define void @either_entry(ptr %p, i1 noundef %left, i1 noundef %again) {
entry:
  br i1 %left, label %one, label %two
one:
  %a = zext i1 %left to i32 ; dropped: use 1
  store volatile i32 %a, ptr %p
  br i1 %again, label %two, label %exit
two:
  %b = zext i1 %left to i32 ; dropped: use 0
  store volatile i32 %b, ptr %p
  br i1 %again, label %one, label %exit
exit:
  ret void
}

define i32 @each_entry_runs(i1 noundef %left, i1 noundef %again) {
entry:
  br i1 %left, label %one, label %two
one:
  br i1 %again, label %two, label %first
two:
  br i1 %again, label %one, label %second
first:
  ret i32 1 ; dropped: ret i32 2
second:
  ret i32 2 ; dropped: ret i32 1
}

define i32 @first_entry_leaves_last(i1 noundef %left, i1 noundef %again) {
entry:
  br i1 %left, label %one, label %two
one:
  br i1 %again, label %two, label %far
two:
  br i1 %again, label %one, label %exit
far:
  %a = add i32 1, 0 ; dropped: use 2
  br label %exit
exit:
  %r = phi i32 [ 2, %two ], [ %a, %far ]
  ret i32 %r
}

; Which threads meet depends on the order of the edges.
define void @edges_swapped(i1 noundef %left, i1 noundef %again) {
entry:
  %done = xor i1 %again, true
  br i1 %left, label %one, label %two
one:
  br i1 %again, label %two, label %exit ; dropped: br i1 %done, label %exit, label %two ; because: not a loop of the source
two:
  call void @meet()
  br i1 %again, label %one, label %exit
exit:
  ret void
}

declare void @meet() convergent

; So it may on the path that each thread takes.
define void @inner_branch_changed(i1 noundef %left, i1 noundef %again, i1 noundef %other) {
entry:
  br i1 %left, label %one, label %two
one:
  br label %two
two:
  call void @meet()
  br i1 %again, label %inner, label %latch ; dropped: br i1 %other, label %inner, label %latch ; because: a branch changed
inner:
  br label %latch
latch:
  br i1 %again, label %one, label %exit
exit:
  ret void
}
