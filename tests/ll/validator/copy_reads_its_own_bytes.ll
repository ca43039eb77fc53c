; run: opt --passes=dse
; rewrites: none
; The next iteration of the copy reads the bytes that the `memset` overwrites in the end, so none may be trimmed.

define void @shifts(ptr %p, i32 %n) {
entry:
  %from = getelementptr i8, ptr %p, i64 8
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @llvm.memmove.p0.p0.i64(ptr %p, ptr %from, i64 24, i1 false)
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  call void @llvm.memset.p0.i64(ptr %from, i8 0, i64 24, i1 false)
  ret void
}
