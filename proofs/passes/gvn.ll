; passes: gvn
declare void @llvm.nvvm.barrier.cta.sync.aligned.all(i32)

; check: @values
; check: %a = add i32 %x, %y
; check: mul i32 %a, %a
; check: add i32 %m, 5
define i32 @values(i32 %x, i32 %y) {
  %a = add nsw i32 %x, %y
  %b = add i32 %y, %x
  %same = or i32 %b, 0
  %m = mul i32 %a, %same
  %five = add i32 2, 3
  %r = add i32 %m, %five
  ret i32 %r
}

; check: @across_a_join
; check: load i32
; check-not: load
; check-not: %other
; check: ret
define i32 @across_a_join(ptr %p, i1 %c) {
entry:
  %a = load i32, ptr %p
  %next = getelementptr i8, ptr %p, i64 4
  br i1 %c, label %write, label %join
write:
  store i32 1, ptr %next
  br label %join
join:
  %one = phi i32 [ 1, %write ], [ 2, %entry ]
  %other = phi i32 [ 2, %entry ], [ 1, %write ]
  %b = load i32, ptr %p
  %s = add i32 %a, %b
  %t = add i32 %one, %other
  %r = xor i32 %s, %t
  ret i32 %r
}

; check: @part_of_a_store
; check: lshr i32 %x, 16
define i16 @part_of_a_store(ptr %p, i32 %x) {
  store i32 %x, ptr %p
  %high = getelementptr i8, ptr %p, i64 2
  %r = load i16, ptr %high
  ret i16 %r
}

; check: @two_counters
; check-not: %j =
; check: ret
define void @two_counters(ptr %p, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %loop ]
  %j = phi i32 [ 0, %entry ], [ %j.next, %loop ]
  store volatile i32 %j, ptr %p
  %i.next = add i32 %i, 1
  %j.next = add i32 %j, 1
  %more = icmp ult i32 %i.next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; check: @across_a_barrier
; check: load
; check: load
define i32 @across_a_barrier(ptr addrspace(3) %p) {
  %a = load i32, ptr addrspace(3) %p
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  %b = load i32, ptr addrspace(3) %p
  %r = sub i32 %a, %b
  ret i32 %r
}
