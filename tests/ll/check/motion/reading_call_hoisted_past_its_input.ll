; run: check
; verdict: refuted | unknown | bounded
; The callee may read what the loop writes.
declare i32 @peek(ptr captures(none)) willreturn memory(read)
define void @src(ptr %out, ptr %p, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %v = call i32 @peek(ptr %p)
  %slot = getelementptr i32, ptr %out, i32 %i
  store i32 %v, ptr %slot
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define void @tgt(ptr %out, ptr %p, i32 %n) {
entry:
  %v = call i32 @peek(ptr %p)
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %slot = getelementptr i32, ptr %out, i32 %i
  store i32 %v, ptr %slot
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
