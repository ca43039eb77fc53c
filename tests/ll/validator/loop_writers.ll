; run: scripted
; Whatever writes in a loop makes the next iteration's memory unknown.
declare ptr @malloc(i64)
declare void @keep(ptr)

define i32 @atomic(ptr %p, i32 noundef %n) {
entry:
  store i32 0, ptr %p
  br label %loop
loop:
  %seen = load i32, ptr %p ; dropped: use 0
  %old = atomicrmw add ptr %p, i32 1 monotonic
  %more = icmp ult i32 %old, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %seen
}

define i8 @memset(ptr %p, i32 noundef %n) {
entry:
  store i8 0, ptr %p
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %seen = load i8, ptr %p ; refuted: use 0
  call void @llvm.memset.p0.i64(ptr %p, i8 1, i64 4, i1 false)
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i8 %seen
}

; Only the first iteration finds the slot alive.
define void @lifetime(i1 noundef %more) {
entry:
  %slot = alloca i32
  call void @llvm.lifetime.start.p0(ptr %slot)
  store i32 0, ptr %slot
  br label %loop
loop:
  call void @llvm.lifetime.end.p0(ptr %slot) ; dropped: insert store i32 1, ptr %slot
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; The block of the last iteration is another than this one's.
define void @malloc_each_time(ptr %first, i1 noundef %more) {
entry:
  br label %loop
loop:
  %last = phi ptr [ %first, %entry ], [ %block, %loop ]
  %block = call ptr @malloc(i64 4)
  store i32 1, ptr %last ; dropped: erase
  store i32 2, ptr %block ; proved: erase
  store i32 3, ptr %block
  call void @keep(ptr %block)
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
