; run: opt --passes=dse
; A store of what the bytes hold already is idle in every iteration, if no other write in the loop changes them.
; check: @same(
; check: loop:
; check-not: store
; check: @changed(
; check: loop:
; check: store i32 0, ptr %slot

declare void @use(i32)
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)

define void @same(i32 %n, i32 %at) {
entry:
  %slot = alloca [4 x i32]
  call void @llvm.memset.p0.i64(ptr %slot, i8 0, i64 16, i1 false)
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  store i32 0, ptr %slot
  %from = getelementptr i32, ptr %slot, i32 %at
  %x = load i32, ptr %from
  call void @use(i32 %x)
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @changed(i32 %n, i32 %at) {
entry:
  %slot = alloca [4 x i32]
  call void @llvm.memset.p0.i64(ptr %slot, i8 0, i64 16, i1 false)
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  store i32 0, ptr %slot
  %from = getelementptr i32, ptr %slot, i32 %at
  %x = load i32, ptr %from
  store i32 %i, ptr %from
  call void @use(i32 %x)
  %y = load i32, ptr %slot
  call void @use(i32 %y)
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
