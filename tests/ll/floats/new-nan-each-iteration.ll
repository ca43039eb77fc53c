; run: check
; verdict: refuted | unknown
; The source chooses one NaN for all iterations.
declare void @use(float)

define void @src(float %x, i32 %n) {
entry:
  %r = fadd float %x, -0.0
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
  %bits = or i32 %i, 2143289344
  %nan = bitcast i32 %bits to float
  %is = fcmp uno float %x, 0.0
  %r = select i1 %is, float %nan, float %x
  call void @use(float %r)
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %head, label %done
done:
  ret void
}
