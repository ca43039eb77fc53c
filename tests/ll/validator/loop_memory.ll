; run: scripted
; A hole in memory is carried round a loop, and whatever reads it in any iteration is found.
@status = global i32 0
@array = global [64 x i32] zeroinitializer

define void @killed_after(i32 %n) {
entry:
  store i32 -1, ptr @status ; proved: erase
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %i1, %loop ]
  %slot = getelementptr inbounds i32, ptr @array, i32 %i
  %old = load i32, ptr %slot
  store i32 0, ptr %slot ; proved: erase
  %new = shl i32 %old, 1
  store i32 %new, ptr %slot
  store i32 %i, ptr @status ; proved: erase
  %i1 = add i32 %i, 1
  %more = icmp ult i32 %i1, %n
  br i1 %more, label %loop, label %exit
exit:
  store i32 0, ptr @status
  ret void
}

define void @zero_trips(ptr %p, i32 %n) {
entry:
  store i32 -1, ptr %p ; refuted: erase
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %i1, %body ]
  %more = icmp ult i32 %i, %n
  br i1 %more, label %body, label %exit
body:
  store i32 %i, ptr %p
  %i1 = add i32 %i, 1
  br label %head
exit:
  ret void
}

define i32 @read_next_time(ptr %p, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %i1, %loop ]
  %seen = load i32, ptr %p
  store i32 %i, ptr %p ; refuted: erase
  %i1 = add i32 %i, 1
  %more = icmp ult i32 %i1, %n
  br i1 %more, label %loop, label %exit
exit:
  store i32 0, ptr %p
  ret i32 %seen
}

; The last store has the same pointer operand, but covers only the last iteration's word.
define void @another_word_each_time(ptr %p, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %i1, %loop ]
  %slot = getelementptr i32, ptr %p, i32 %i
  store i32 1, ptr %slot ; refuted: erase
  %i1 = add i32 %i, 1
  %more = icmp ult i32 %i1, %n
  br i1 %more, label %loop, label %exit
exit:
  store i32 2, ptr %slot
  ret void
}

define i32 @private_arrays(i32 %n) {
entry:
  %read = alloca [64 x i32]
  %unread = alloca [64 x i32]
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %i1, %loop ]
  %a = getelementptr i32, ptr %read, i32 %i
  %b = getelementptr i32, ptr %unread, i32 %i
  store i32 %i, ptr %a ; refuted: erase
  store i32 %i, ptr %b ; proved: erase
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  %i1 = add i32 %i, 1
  %more = icmp ult i32 %i1, %n
  br i1 %more, label %loop, label %exit
exit:
  %first = load i32, ptr %read
  ret i32 %first
}

define void @published_next_time(ptr %p, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %i1, %loop ]
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  store i32 %i, ptr %p ; dropped: erase
  %i1 = add i32 %i, 1
  %more = icmp ult i32 %i1, %n
  br i1 %more, label %loop, label %exit
exit:
  store i32 0, ptr %p
  ret void
}
