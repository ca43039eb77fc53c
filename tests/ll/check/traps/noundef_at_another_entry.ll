; run: check
; verdict: refuted | unknown
; The phi of another entry lost its `undef` on a path that this run does not take.
define i32 @src(i1 noundef %c, i1 noundef %d, i1 noundef %e) {
entry:
  %m = alloca i32
  %x = load i32, ptr %m
  br i1 %c, label %A, label %pre
pre:
  %y = load i32, ptr %m, !noundef !0
  br label %B
A:
  br i1 %d, label %mid, label %out
mid:
  %z = load i32, ptr %m, !noundef !0
  br label %B
B:
  %b = phi i32 [ %y, %pre ], [ %z, %mid ]
  br i1 %e, label %A, label %out2
out:
  br label %o1
o1:
  ret i32 0
out2:
  ret i32 %b
}

define i32 @tgt(i1 noundef %c, i1 noundef %d, i1 noundef %e) {
entry:
  %m = alloca i32
  %x = load i32, ptr %m
  br i1 %c, label %A, label %pre
pre:
  %y = load i32, ptr %m, !noundef !0
  br label %B
A:
  %a = phi i32 [ %x, %entry ], [ %x, %B ]
  br i1 %d, label %mid, label %out
mid:
  %z = load i32, ptr %m, !noundef !0
  br label %B
B:
  %b = phi i32 [ %y, %pre ], [ %z, %mid ]
  br i1 %e, label %A, label %out2
out:
  %q = icmp eq i32 %a, 7
  br i1 %q, label %o1, label %o3
o1:
  ret i32 0
o3:
  ret i32 0
out2:
  ret i32 %b
}

!0 = !{}
