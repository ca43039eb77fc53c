; passes: tailcallelim
; rewrites: looped

; check: @looped
; check-not: call
; check: @looped.not
define i32 @looped(i32 %a, i32 %b) {
entry:
  %done = icmp eq i32 %b, 0
  br i1 %done, label %out, label %again
again:
  %rest = urem i32 %a, %b
  %inner = call i32 @looped(i32 %b, i32 %rest)
  br label %out
out:
  %r = phi i32 [ %a, %entry ], [ %inner, %again ]
  ret i32 %r
}

; The callee reads its caller's frame.
define i32 @looped.not(ptr %p, i32 %n) {
  %slot = alloca i32
  %x = load i32, ptr %p
  store i32 %n, ptr %slot
  %done = icmp eq i32 %n, 0
  br i1 %done, label %out, label %again
again:
  %r = call i32 @looped.not(ptr %slot, i32 %x)
  ret i32 %r
out:
  ret i32 %x
}
