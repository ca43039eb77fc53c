; run: check
; verdict: proved
; The first iteration makes the same load, and no thread may write it before the last.
define void @src(ptr noalias %out, ptr noalias %p, i32 %n) {
entry:
  %any = icmp ne i32 %n, 0
  br i1 %any, label %before, label %skip
before:
  br label %loop
loop:
  %i = phi i32 [ 0, %before ], [ %next, %loop ]
  %v = load i32, ptr %p
  %slot = getelementptr i32, ptr %out, i32 %i
  store i32 %v, ptr %slot
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
skip:
  ret void
}

define void @tgt(ptr noalias %out, ptr noalias %p, i32 %n) {
entry:
  %any = icmp ne i32 %n, 0
  br i1 %any, label %before, label %skip
before:
  %v = load i32, ptr %p
  br label %loop
loop:
  %i = phi i32 [ 0, %before ], [ %next, %loop ]
  %slot = getelementptr i32, ptr %out, i32 %i
  store i32 %v, ptr %slot
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
skip:
  ret void
}
