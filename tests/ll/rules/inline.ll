; The `inline` rule. Each wrong target differs from the right one before it in one place.

declare void @use(ptr)
declare void @llvm.lifetime.start.p0(ptr)
declare void @llvm.lifetime.end.p0(ptr)
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)

define internal i32 @minus(i32 %a, i32 %b) {
  %d = sub i32 %a, %b
  ret i32 %d
}

define weak i32 @replaceable(i32 %a, i32 %b) {
  %d = sub i32 %a, %b
  ret i32 %d
}

define internal i32 @pick(i32 %a) {
first:
  %c = icmp eq i32 %a, 0
  br i1 %c, label %yes, label %no
yes:
  ret i32 7
no:
  %m = call i32 @minus(i32 1, i32 %a)
  ret i32 %m
}

define internal void @scratch(ptr byval(i64) align 8 %s) {
  %t = alloca i32
  tail call void @use(ptr null)
  store i32 1, ptr %s
  ret void
}

define internal void @spin(i1 %c) {
first:
  br label %again
again:
  br i1 %c, label %again, label %out
out:
  ret void
}

; case: arguments is proved by inline
define i32 @arguments(i32 %x, i32 %y) {
entry:
  %r = call i32 @minus(i32 %x, i32 %y)
  ret i32 %r
}

define i32 @arguments.tgt(i32 %x, i32 %y) {
entry:
  br label %body
body:
  %d = sub i32 %x, %y
  br label %rest
rest:
  %r = phi i32 [ %d, %body ]
  ret i32 %r
}

; case: arguments.swapped is unproved by inline
; The arguments have changed places.
define i32 @arguments.swapped(i32 %x, i32 %y) {
entry:
  %r = call i32 @minus(i32 %x, i32 %y)
  ret i32 %r
}

define i32 @arguments.swapped.tgt(i32 %x, i32 %y) {
entry:
  br label %body
body:
  %d = sub i32 %y, %x
  br label %rest
rest:
  %r = phi i32 [ %d, %body ]
  ret i32 %r
}

; case: arguments.flag is unproved by inline
; The copy has a flag that the callee lacks.
define i32 @arguments.flag(i32 %x, i32 %y) {
entry:
  %r = call i32 @minus(i32 %x, i32 %y)
  ret i32 %r
}

define i32 @arguments.flag.tgt(i32 %x, i32 %y) {
entry:
  br label %body
body:
  %d = sub nsw i32 %x, %y
  br label %rest
rest:
  %r = phi i32 [ %d, %body ]
  ret i32 %r
}

; case: arguments.result is unproved by inline
; The call gives another value.
define i32 @arguments.result(i32 %x, i32 %y) {
entry:
  %r = call i32 @minus(i32 %x, i32 %y)
  ret i32 %r
}

define i32 @arguments.result.tgt(i32 %x, i32 %y) {
entry:
  br label %body
body:
  %d = sub i32 %x, %y
  br label %rest
rest:
  %r = phi i32 [ %x, %body ]
  ret i32 %r
}

; case: arguments.weak is unproved by inline
; The linker may pick another body.
define i32 @arguments.weak(i32 %x, i32 %y) {
entry:
  %r = call i32 @replaceable(i32 %x, i32 %y)
  ret i32 %r
}

define i32 @arguments.weak.tgt(i32 %x, i32 %y) {
entry:
  br label %body
body:
  %d = sub i32 %x, %y
  br label %rest
rest:
  %r = phi i32 [ %d, %body ]
  ret i32 %r
}

; case: arguments.extra is unproved by inline
; It divides by what may be zero.
define i32 @arguments.extra(i32 %x, i32 %y) {
entry:
  %r = call i32 @minus(i32 %x, i32 %y)
  ret i32 %r
}

define i32 @arguments.extra.tgt(i32 %x, i32 %y) {
entry:
  br label %body
body:
  %q = udiv i32 1, %x
  %d = sub i32 %x, %y
  br label %rest
rest:
  %r = phi i32 [ %d, %body ]
  ret i32 %r
}

; case: nested is proved by inline
define i32 @nested(i32 %x) {
entry:
  %r = call i32 @pick(i32 %x)
  ret i32 %r
}

define i32 @nested.tgt(i32 %x) {
entry:
  br label %first
first:
  %c = icmp eq i32 %x, 0
  br i1 %c, label %yes, label %no
yes:
  br label %rest
no:
  br label %inner
inner:
  %d = sub i32 1, %x
  br label %after
after:
  %m = phi i32 [ %d, %inner ]
  br label %rest
rest:
  %r = phi i32 [ 7, %yes ], [ %m, %after ]
  ret i32 %r
}

; case: nested.branch is unproved by inline
; The ways of the branch have changed places.
define i32 @nested.branch(i32 %x) {
entry:
  %r = call i32 @pick(i32 %x)
  ret i32 %r
}

define i32 @nested.branch.tgt(i32 %x) {
entry:
  br label %first
first:
  %c = icmp eq i32 %x, 0
  br i1 %c, label %no, label %yes
yes:
  br label %rest
no:
  br label %inner
inner:
  %d = sub i32 1, %x
  br label %after
after:
  %m = phi i32 [ %d, %inner ]
  br label %rest
rest:
  %r = phi i32 [ 7, %yes ], [ %m, %after ]
  ret i32 %r
}

; case: nested.constant is unproved by inline
; The inner callee gets another constant.
define i32 @nested.constant(i32 %x) {
entry:
  %r = call i32 @pick(i32 %x)
  ret i32 %r
}

define i32 @nested.constant.tgt(i32 %x) {
entry:
  br label %first
first:
  %c = icmp eq i32 %x, 0
  br i1 %c, label %yes, label %no
yes:
  br label %rest
no:
  br label %inner
inner:
  %d = sub i32 2, %x
  br label %after
after:
  %m = phi i32 [ %d, %inner ]
  br label %rest
rest:
  %r = phi i32 [ 7, %yes ], [ %m, %after ]
  ret i32 %r
}

; case: nested.returned is unproved by inline
; One `ret` gives another value.
define i32 @nested.returned(i32 %x) {
entry:
  %r = call i32 @pick(i32 %x)
  ret i32 %r
}

define i32 @nested.returned.tgt(i32 %x) {
entry:
  br label %first
first:
  %c = icmp eq i32 %x, 0
  br i1 %c, label %yes, label %no
yes:
  br label %rest
no:
  br label %inner
inner:
  %d = sub i32 1, %x
  br label %after
after:
  %m = phi i32 [ %d, %inner ]
  br label %rest
rest:
  %r = phi i32 [ 8, %yes ], [ %m, %after ]
  ret i32 %r
}

; case: frame is proved by inline
define void @frame(ptr %p, i1 %more) {
entry:
  br label %loop
loop:
  call void @scratch(ptr byval(i64) align 8 %p)
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @frame.tgt(ptr %p, i1 %more) {
entry:
  %s = alloca i64, align 8
  %t = alloca i32
  br label %loop
loop:
  call void @llvm.lifetime.start.p0(ptr %s)
  call void @llvm.lifetime.start.p0(ptr %t)
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %s, ptr align 8 %p, i64 8, i1 false)
  br label %body
body:
  call void @use(ptr null)
  store i32 1, ptr %s
  br label %rest
rest:
  call void @llvm.lifetime.end.p0(ptr %s)
  call void @llvm.lifetime.end.p0(ptr %t)
  br i1 %more, label %loop, label %done
done:
  ret void
}

; case: frame.no_copy is unproved by inline
; The callee writes to the caller's object.
define void @frame.no_copy(ptr %p, i1 %more) {
entry:
  br label %loop
loop:
  call void @scratch(ptr byval(i64) align 8 %p)
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @frame.no_copy.tgt(ptr %p, i1 %more) {
entry:
  %s = alloca i64, align 8
  %t = alloca i32
  br label %loop
loop:
  call void @llvm.lifetime.start.p0(ptr %s)
  call void @llvm.lifetime.start.p0(ptr %t)
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %s, ptr align 8 %p, i64 8, i1 false)
  br label %body
body:
  call void @use(ptr null)
  store i32 1, ptr %p
  br label %rest
rest:
  call void @llvm.lifetime.end.p0(ptr %s)
  call void @llvm.lifetime.end.p0(ptr %t)
  br i1 %more, label %loop, label %done
done:
  ret void
}

; case: frame.short_copy is unproved by inline
; Half of the argument is copied.
define void @frame.short_copy(ptr %p, i1 %more) {
entry:
  br label %loop
loop:
  call void @scratch(ptr byval(i64) align 8 %p)
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @frame.short_copy.tgt(ptr %p, i1 %more) {
entry:
  %s = alloca i64, align 8
  %t = alloca i32
  br label %loop
loop:
  call void @llvm.lifetime.start.p0(ptr %s)
  call void @llvm.lifetime.start.p0(ptr %t)
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %s, ptr align 8 %p, i64 4, i1 false)
  br label %body
body:
  call void @use(ptr null)
  store i32 1, ptr %s
  br label %rest
rest:
  call void @llvm.lifetime.end.p0(ptr %s)
  call void @llvm.lifetime.end.p0(ptr %t)
  br i1 %more, label %loop, label %done
done:
  ret void
}

; case: frame.alignment is unproved by inline
; The copy claims more alignment than the call does.
define void @frame.alignment(ptr %p, i1 %more) {
entry:
  br label %loop
loop:
  call void @scratch(ptr byval(i64) align 8 %p)
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @frame.alignment.tgt(ptr %p, i1 %more) {
entry:
  %s = alloca i64, align 8
  %t = alloca i32
  br label %loop
loop:
  call void @llvm.lifetime.start.p0(ptr %s)
  call void @llvm.lifetime.start.p0(ptr %t)
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %s, ptr align 16 %p, i64 8, i1 false)
  br label %body
body:
  call void @use(ptr null)
  store i32 1, ptr %s
  br label %rest
rest:
  call void @llvm.lifetime.end.p0(ptr %s)
  call void @llvm.lifetime.end.p0(ptr %t)
  br i1 %more, label %loop, label %done
done:
  ret void
}

; case: frame.stale is unproved by inline
; The slot keeps what the last iteration left, which may be poison.
define void @frame.stale(ptr %p, i1 %more) {
entry:
  br label %loop
loop:
  call void @scratch(ptr byval(i64) align 8 %p)
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @frame.stale.tgt(ptr %p, i1 %more) {
entry:
  %s = alloca i64, align 8
  %t = alloca i32
  br label %loop
loop:
  call void @llvm.lifetime.start.p0(ptr %s)
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %s, ptr align 8 %p, i64 8, i1 false)
  br label %body
body:
  call void @use(ptr null)
  store i32 1, ptr %s
  br label %rest
rest:
  call void @llvm.lifetime.end.p0(ptr %s)
  call void @llvm.lifetime.end.p0(ptr %t)
  br i1 %more, label %loop, label %done
done:
  ret void
}

; case: frame.tail is unproved by inline
; `tail` would now promise that the caller's allocas are not used.
define void @frame.tail(ptr %p, i1 %more) {
entry:
  br label %loop
loop:
  call void @scratch(ptr byval(i64) align 8 %p)
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @frame.tail.tgt(ptr %p, i1 %more) {
entry:
  %s = alloca i64, align 8
  %t = alloca i32
  br label %loop
loop:
  call void @llvm.lifetime.start.p0(ptr %s)
  call void @llvm.lifetime.start.p0(ptr %t)
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %s, ptr align 8 %p, i64 8, i1 false)
  br label %body
body:
  tail call void @use(ptr null)
  store i32 1, ptr %s
  br label %rest
rest:
  call void @llvm.lifetime.end.p0(ptr %s)
  call void @llvm.lifetime.end.p0(ptr %t)
  br i1 %more, label %loop, label %done
done:
  ret void
}

; case: frame.small is unproved by inline
; The alloca has shrunk.
define void @frame.small(ptr %p, i1 %more) {
entry:
  br label %loop
loop:
  call void @scratch(ptr byval(i64) align 8 %p)
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @frame.small.tgt(ptr %p, i1 %more) {
entry:
  %s = alloca i64, align 8
  %t = alloca i16
  br label %loop
loop:
  call void @llvm.lifetime.start.p0(ptr %s)
  call void @llvm.lifetime.start.p0(ptr %t)
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %s, ptr align 8 %p, i64 8, i1 false)
  br label %body
body:
  call void @use(ptr null)
  store i32 1, ptr %s
  br label %rest
rest:
  call void @llvm.lifetime.end.p0(ptr %s)
  call void @llvm.lifetime.end.p0(ptr %t)
  br i1 %more, label %loop, label %done
done:
  ret void
}

; case: progress is proved by inline
define void @progress(i1 %c) {
entry:
  br label %loop
loop:
  call void @spin(i1 %c)
  br i1 %c, label %loop, label %done, !llvm.loop !0
done:
  ret void
}

define void @progress.tgt(i1 %c) {
entry:
  br label %loop
loop:
  br label %first
first:
  br label %again
again:
  br i1 %c, label %again, label %out
out:
  br label %rest
rest:
  br i1 %c, label %loop, label %done
done:
  ret void
}

; case: progress.mark is unproved by inline
; The callee may spin, which the loop round it would now rule out.
define void @progress.mark(i1 %c) {
entry:
  br label %loop
loop:
  call void @spin(i1 %c)
  br i1 %c, label %loop, label %done, !llvm.loop !0
done:
  ret void
}

define void @progress.mark.tgt(i1 %c) {
entry:
  br label %loop
loop:
  br label %first
first:
  br label %again
again:
  br i1 %c, label %again, label %out
out:
  br label %rest
rest:
  br i1 %c, label %loop, label %done, !llvm.loop !0
done:
  ret void
}

; case: progress.function is unproved by inline
; The same, for the whole function.
define void @progress.function(i1 %c) mustprogress {
entry:
  br label %loop
loop:
  call void @spin(i1 %c)
  br i1 %c, label %loop, label %done, !llvm.loop !0
done:
  ret void
}

define void @progress.function.tgt(i1 %c) mustprogress {
entry:
  br label %loop
loop:
  br label %first
first:
  br label %again
again:
  br i1 %c, label %again, label %out
out:
  br label %rest
rest:
  br i1 %c, label %loop, label %done
done:
  ret void
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.mustprogress"}

; The source may recurse for ever, since @back need not make progress.
define internal void @back() {
first:
  call void @recursion()
  ret void
}

; case: recursion is unproved by inline
define void @recursion() mustprogress {
entry:
  call void @back()
  ret void
}

define void @recursion.tgt() mustprogress {
entry:
  br label %first
first:
  call void @recursion()
  br label %rest
rest:
  ret void
}

define internal i8 @reads_aligned(ptr byval(i8) %s) {
first:
  %w = load i8, ptr %s, align 16
  ret i8 %w
}

; case: aligned_by_call is proved by inline
define i8 @aligned_by_call(ptr %p) {
entry:
  %r = call i8 @reads_aligned(ptr byval(i8) align 16 %p)
  ret i8 %r
}

define i8 @aligned_by_call.tgt(ptr %p) {
entry:
  %copy = alloca i8, align 16
  call void @llvm.memcpy.p0.p0.i64(ptr %copy, ptr %p, i64 1, i1 false)
  br label %first
first:
  %w = load i8, ptr %copy, align 16
  br label %rest
rest:
  %r = phi i8 [ %w, %first ]
  ret i8 %r
}

; case: aligned_by_call.wrong is unproved by inline
define i8 @aligned_by_call.wrong(ptr %p) {
entry:
  %r = call i8 @reads_aligned(ptr byval(i8) align 16 %p)
  ret i8 %r
}

define i8 @aligned_by_call.wrong.tgt(ptr %p) {
entry:
  %copy = alloca i8, align 1
  call void @llvm.memcpy.p0.p0.i64(ptr %copy, ptr %p, i64 1, i1 false)
  br label %first
first:
  %w = load i8, ptr %copy, align 16
  br label %rest
rest:
  %r = phi i8 [ %w, %first ]
  ret i8 %r
}
