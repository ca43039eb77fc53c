; run: opt --passes=bdce
; A chain of floats and a cycle of phis go as a whole, with the load and the pure call that fed them.
; rewrites: unused unused
; check-not: load
; check-not: float %
; check-not: %count

declare float @pure(float) memory(none) nosync nounwind willreturn

define void @f(ptr %p, i1 %again) {
entry:
  %x = load float, ptr %p
  %y = call float @pure(float %x)
  %z = fadd float %y, 1.0
  br label %loop
loop:
  %count = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %count, 1
  br i1 %again, label %loop, label %exit
exit:
  ret void
}
