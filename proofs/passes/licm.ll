; passes: licm
; rewrites: hoisted hoisted-load sunk promoted
declare void @llvm.nvvm.barrier.cta.sync.aligned.all(i32)

; check: @accumulate
; check: mul i32 %n, 3
; check: load i32, ptr %scale
; check: loop:
; check-not: store
; check: done:
; check: store i32 %new, ptr %sum
define i32 @accumulate(ptr noalias %sum, ptr noalias %scale, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %end = mul i32 %n, 3
  %factor = load i32, ptr %scale
  %old = load i32, ptr %sum
  %new = add i32 %old, %factor
  store i32 %new, ptr %sum
  %last = mul i32 %i, %i
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %end
  br i1 %more, label %loop, label %done
done:
  ret i32 %last
}

; Another thread may write between the barriers, and the division may never be reached.
; check: @kept
; check: loop:
; check: load
; check: udiv
define void @kept(ptr addrspace(3) %p, i32 %n) {
entry:
  br label %loop
loop:
  %x = load i32, ptr addrspace(3) %p
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  %q = udiv i32 100, %n
  %more = icmp ne i32 %x, %q
  br i1 %more, label %loop, label %done
done:
  ret void
}
