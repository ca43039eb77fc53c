; run: opt --passes=bdce

; Only the low half of the hash is ever used.
; check: @by_demand
; check: %hash = phi i32
; check-not: i64
; check: ret i32 %mixed
define i32 @by_demand(i32 %x, i1 %again) {
entry:
  %wide = zext i32 %x to i64
  br label %loop
loop:
  %hash = phi i64 [ 5381, %entry ], [ %mixed, %loop ]
  %scaled = mul i64 %hash, 33
  %mixed = xor i64 %scaled, %wide
  br i1 %again, label %loop, label %exit
exit:
  %low = trunc i64 %mixed to i32
  ret i32 %low
}

; check: @tested_at_the_bottom
; check: %i = phi i32
; check: icmp ult i32 %next, %count
define void @tested_at_the_bottom(ptr %p, i32 %count) {
entry:
  %n = zext i32 %count to i64
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %slot = getelementptr i8, ptr %p, i64 %i
  store i8 0, ptr %slot
  %next = add nuw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; check: @tested_at_the_top
; check: %i = phi i32
; check: icmp sge i32 %i, %count
define void @tested_at_the_top(ptr %p, i32 %count) {
entry:
  %n = sext i32 %count to i64
  br label %head
head:
  %i = phi i64 [ 0, %entry ], [ %next, %body ]
  %done = icmp sge i64 %i, %n
  br i1 %done, label %exit, label %body
body:
  %slot = getelementptr i8, ptr %p, i64 %i
  store i8 0, ptr %slot
  %next = add i64 %i, 1
  br label %head
exit:
  ret void
}

; check: @fixed_end
; check: %i = phi i32
define void @fixed_end(ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %slot = getelementptr i8, ptr %p, i64 %i
  store i8 0, ptr %slot
  %next = add i64 %i, 1
  %done = icmp eq i64 %next, 100
  br i1 %done, label %exit, label %loop
exit:
  ret void
}
