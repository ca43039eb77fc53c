; run: opt --passes=
; A cycle may have two entries, an edge may be taken twice, and code that never runs may use itself.
; check: %a = phi i32 [ 0, %entry ], [ 0, %entry ], [ %b, %right ]
; check: %self = add i32 %self, %b
define void @f(i32 %x) {
entry:
  switch i32 %x, label %left [ i32 1, label %left  i32 -1, label %right ]
left:
  %a = phi i32 [ 0, %entry ], [ 0, %entry ], [ %b, %right ]
  br label %right
right:
  %b = phi i32 [ 1, %entry ], [ %a, %left ], [ %self, %never ]
  br label %left
never:
  %self = add i32 %self, %b
  br label %right
}
