; run: check
; The source chooses its NaN once. The target has another in each iteration.
; verdict: refuted | unknown | bounded

define void @src(ptr %p, i1 noundef %again) {
entry:
  %y = fdiv float 0.0, 0.0
  %is_nan = fcmp uno float %y, %y
  call void @llvm.assume(i1 %is_nan)
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  store volatile float %y, ptr %p
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

define void @tgt(ptr %p, i1 noundef %again) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  %payload = freeze i32 %i
  %bits = or i32 %payload, u0x7fc00000
  %y = bitcast i32 %bits to float
  store volatile float %y, ptr %p
  br i1 %again, label %loop, label %exit
exit:
  ret void
}
