; Recursion that becomes a loop.

declare i32 @llvm.nvvm.activemask()

; case: gcd is proved by tail
define i32 @gcd(i32 %a, i32 %b) {
head:
  %done = icmp eq i32 %b, 0
  br i1 %done, label %out, label %again
out:
  ret i32 %a
again:
  %rest = urem i32 %a, %b
  %r = call i32 @gcd(i32 %b, i32 %rest)
  ret i32 %r
}
define i32 @gcd.tgt(i32 %a, i32 %b) {
start:
  br label %head
head:
  %x = phi i32 [ %a, %start ], [ %y, %again ]
  %y = phi i32 [ %b, %start ], [ %rest, %again ]
  %done = icmp eq i32 %y, 0
  br i1 %done, label %out, label %again
out:
  ret i32 %x
again:
  %rest = urem i32 %x, %y
  br label %head
}

; case: stale is unproved by tail
define i32 @stale(i32 %a, i32 %b) {
head:
  %done = icmp eq i32 %b, 0
  br i1 %done, label %out, label %again
out:
  ret i32 %a
again:
  %rest = urem i32 %a, %b
  %r = call i32 @stale(i32 %b, i32 %rest)
  ret i32 %r
}
define i32 @stale.tgt(i32 %a, i32 %b) {
start:
  br label %head
head:
  %x = phi i32 [ %a, %start ], [ %y, %again ]
  %y = phi i32 [ %b, %start ], [ %rest, %again ]
  %done = icmp eq i32 %y, 0
  br i1 %done, label %out, label %again
out:
  ret i32 %a
again:
  %rest = urem i32 %x, %y
  br label %head
}

; case: swapped is unproved by tail
define i32 @swapped(i32 %a, i32 %b) {
head:
  %done = icmp eq i32 %b, 0
  br i1 %done, label %out, label %again
out:
  ret i32 %a
again:
  %rest = urem i32 %a, %b
  %r = call i32 @swapped(i32 %b, i32 %rest)
  ret i32 %r
}
define i32 @swapped.tgt(i32 %a, i32 %b) {
start:
  br label %head
head:
  %x = phi i32 [ %a, %start ], [ %x, %again ]
  %y = phi i32 [ %b, %start ], [ %rest, %again ]
  %done = icmp eq i32 %y, 0
  br i1 %done, label %out, label %again
out:
  ret i32 %x
again:
  %rest = urem i32 %x, %y
  br label %head
}

; case: replaceable is unproved by tail
define weak i32 @replaceable(i32 %a, i32 %b) {
head:
  %done = icmp eq i32 %b, 0
  br i1 %done, label %out, label %again
out:
  ret i32 %a
again:
  %rest = urem i32 %a, %b
  %r = call i32 @replaceable(i32 %b, i32 %rest)
  ret i32 %r
}
define weak i32 @replaceable.tgt(i32 %a, i32 %b) {
start:
  br label %head
head:
  %x = phi i32 [ %a, %start ], [ %y, %again ]
  %y = phi i32 [ %b, %start ], [ %rest, %again ]
  %done = icmp eq i32 %y, 0
  br i1 %done, label %out, label %again
out:
  ret i32 %x
again:
  %rest = urem i32 %x, %y
  br label %head
}

; case: meeting is unproved by tail
; Threads from different depths would meet.
define i32 @meeting(i32 %a, i32 %b) {
head:
  %done = icmp eq i32 %b, 0
  br i1 %done, label %out, label %again
out:
  %mask = call i32 @llvm.nvvm.activemask()
  ret i32 %a
again:
  %rest = urem i32 %a, %b
  %r = call i32 @meeting(i32 %b, i32 %rest)
  ret i32 %r
}
define i32 @meeting.tgt(i32 %a, i32 %b) {
start:
  br label %head
head:
  %x = phi i32 [ %a, %start ], [ %y, %again ]
  %y = phi i32 [ %b, %start ], [ %rest, %again ]
  %done = icmp eq i32 %y, 0
  br i1 %done, label %out, label %again
out:
  %mask = call i32 @llvm.nvvm.activemask()
  ret i32 %x
again:
  %rest = urem i32 %x, %y
  br label %head
}

; case: framed is unproved by tail
define i32 @framed(i32 %a, i32 %b) {
head:
  %slot = alloca i32
  %done = icmp eq i32 %b, 0
  br i1 %done, label %out, label %again
out:
  ret i32 %a
again:
  %rest = urem i32 %a, %b
  %r = call i32 @framed(i32 %b, i32 %rest)
  ret i32 %r
}
define i32 @framed.tgt(i32 %a, i32 %b) {
start:
  br label %head
head:
  %x = phi i32 [ %a, %start ], [ %y, %again ]
  %y = phi i32 [ %b, %start ], [ %rest, %again ]
  %slot = alloca i32
  %done = icmp eq i32 %y, 0
  br i1 %done, label %out, label %again
out:
  ret i32 %x
again:
  %rest = urem i32 %x, %y
  br label %head
}
