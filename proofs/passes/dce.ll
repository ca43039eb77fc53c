; passes: dce,adce
; rewrites: unused unused dead-loop dead-branch dead-value

; check: @unused
; check-not: %a
; check: load volatile
define void @unused(ptr %p) {
  %a = load i32, ptr %p
  %b = add i32 %a, 1
  %kept = load volatile i32, ptr %p
  ret void
}

; check: @idle_loop
; check-not: phi
; check: @idle_branch
define void @idle_loop(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; check-not: br i1
; check: @spinning
define void @idle_branch(i1 %c) {
  br i1 %c, label %then, label %done
then:
  br label %done
done:
  ret void
}

; It may never end, so it stays, without the sum that only feeds itself.
; check-not: phi
; check: br i1 %c
define void @spinning(i1 %c) {
entry:
  br label %loop
loop:
  %sum = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %sum, 1
  br i1 %c, label %loop, label %done
done:
  ret void
}
