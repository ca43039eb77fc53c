; run: opt --passes=dse
; The counter starts at 1 and only rises, so the loop never reads the first element.
; rewrites: never-read
; check: @from_one
; check-not: store i32 7
; check: @from_zero
; check: store i32 7

define void @from_one(i32 %x) {
entry:
  %pair = alloca [2 x i32]
  %second = getelementptr i32, ptr %pair, i64 1
  store i32 7, ptr %pair
  store i32 %x, ptr %second
  br label %head
head:
  %i = phi i32 [ 1, %entry ], [ %next, %body ]
  %more = icmp slt i32 %i, 2
  br i1 %more, label %body, label %exit
body:
  %slot = getelementptr i32, ptr %pair, i32 %i
  %value = load i32, ptr %slot
  call void @use(i32 %value)
  %next = add i32 %i, 1
  br label %head
exit:
  ret void
}

define void @from_zero(i32 %x) {
entry:
  %pair = alloca [2 x i32]
  store i32 7, ptr %pair
  %i = and i32 %x, 1
  %slot = getelementptr i32, ptr %pair, i32 %i
  %value = load i32, ptr %slot
  call void @use(i32 %value)
  ret void
}

declare void @use(i32)
