; run: check
; verdict: refuted | unknown
; The target would choose anew in each iteration.
declare void @use(float)

define void @src(float %x, i32 %n) {
entry:
  %r = fdiv arcp float %x, 3.0
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %head ]
  call void @use(float %r)
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %head, label %done
done:
  ret void
}

define void @tgt(float %x, i32 %n) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %head ]
  %r = fdiv arcp float %x, 3.0
  call void @use(float %r)
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %head, label %done
done:
  ret void
}
