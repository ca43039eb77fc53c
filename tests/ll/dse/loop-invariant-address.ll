; run: opt --passes=dse
; The store after the loop kills the one in it, and the one before it.
; rewrites: overwritten overwritten
; check-not: store
; check: store i32 7

define void @f(ptr %p, i32 %n) {
entry:
  store i32 -1, ptr %p
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %more = icmp ult i32 %i, %n
  br i1 %more, label %body, label %exit
body:
  store i32 %i, ptr %p
  %next = add i32 %i, 1
  br label %head
exit:
  store i32 7, ptr %p
  ret void
}
