; Promises that are true of a callee's own frame, and not of a slot in the caller's.

declare void @use(ptr)
declare void @llvm.lifetime.start.p0(ptr)
declare void @llvm.lifetime.end.p0(ptr)
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)

define internal void @construct(i32 %v) {
  %t = alloca i32
  store i32 %v, ptr %t, !invariant.group !0
  call void @use(ptr %t)
  ret void
}

; Each iteration would store another value through one pointer.
; case: group.wrong is unproved by inline
define void @group.wrong(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @construct(i32 %i)
  %next = add i32 %i, 1
  %c = icmp ult i32 %next, %n
  br i1 %c, label %loop, label %out
out:
  ret void
}

define void @group.wrong.tgt(i32 %n) {
entry:
  %t = alloca i32
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %rest ]
  call void @llvm.lifetime.start.p0(ptr %t)
  br label %body
body:
  store i32 %i, ptr %t, !invariant.group !0
  call void @use(ptr %t)
  br label %rest
rest:
  call void @llvm.lifetime.end.p0(ptr %t)
  %next = add i32 %i, 1
  %c = icmp ult i32 %next, %n
  br i1 %c, label %loop, label %out
out:
  ret void
}

; case: group is proved by inline
define void @group(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @construct(i32 %i)
  %next = add i32 %i, 1
  %c = icmp ult i32 %next, %n
  br i1 %c, label %loop, label %out
out:
  ret void
}

define void @group.tgt(i32 %n) {
entry:
  %t = alloca i32
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %rest ]
  call void @llvm.lifetime.start.p0(ptr %t)
  br label %body
body:
  store i32 %i, ptr %t
  call void @use(ptr %t)
  br label %rest
rest:
  call void @llvm.lifetime.end.p0(ptr %t)
  %next = add i32 %i, 1
  %c = icmp ult i32 %next, %n
  br i1 %c, label %loop, label %out
out:
  ret void
}

define i32 @read(ptr %p) {
  %v = load i32, ptr %p, !invariant.load !0
  ret i32 %v
}

@other_name = alias i32 (ptr), ptr @read

define internal void @by_alias(ptr %p) {
  %v = call i32 @other_name(ptr %p)
  ret void
}

define internal void @to_alias(ptr byval(i32) align 4 %s) {
  call void @by_alias(ptr %s)
  ret void
}

; `@read` is reached under another name.
; case: through_alias is unproved by inline
define void @through_alias(ptr %p) {
entry:
  call void @to_alias(ptr byval(i32) align 4 %p)
  ret void
}

define void @through_alias.tgt(ptr %p) {
entry:
  %s = alloca i32, align 4
  call void @llvm.memcpy.p0.p0.i64(ptr %s, ptr %p, i64 4, i1 false)
  br label %body
body:
  call void @by_alias(ptr %s)
  br label %rest
rest:
  ret void
}

define internal void @to_callback(ptr byval(i32) align 4 %s) {
  call void @use(ptr %s)
  ret void
}

; `@use` may call `@read`.
; case: through_callback is unproved by inline
define void @through_callback(ptr %p) {
entry:
  call void @to_callback(ptr byval(i32) align 4 %p)
  ret void
}

define void @through_callback.tgt(ptr %p) {
entry:
  %s = alloca i32, align 4
  call void @llvm.memcpy.p0.p0.i64(ptr %s, ptr %p, i64 4, i1 false)
  br label %body
body:
  call void @use(ptr %s)
  br label %rest
rest:
  ret void
}

; The copy would write what is said never to change.
define internal i8 @fixed(ptr byval(i8) %s) {
first:
  %w = load i8, ptr %s, !invariant.load !{}
  ret i8 %w
}

; case: invariant is unproved by inline
define i8 @invariant(ptr %p) {
entry:
  %r = call i8 @fixed(ptr byval(i8) %p)
  ret i8 %r
}

define i8 @invariant.tgt(ptr %p) {
entry:
  %copy = alloca i8
  call void @llvm.memcpy.p0.p0.i64(ptr %copy, ptr %p, i64 1, i1 false)
  br label %first
first:
  %w = load i8, ptr %copy, !invariant.load !{}
  br label %rest
rest:
  %r = phi i8 [ %w, %first ]
  ret i8 %r
}

define internal i8 @hands_on(ptr byval(i8) %s) {
first:
  %w = call i8 @reads_invariant(ptr %s)
  ret i8 %w
}

define internal i8 @reads_invariant(ptr %s) {
  %w = load i8, ptr %s, !invariant.load !{}
  ret i8 %w
}

; case: invariant.callee is unproved by inline
define i8 @invariant.callee(ptr %p) {
entry:
  %r = call i8 @hands_on(ptr byval(i8) %p)
  ret i8 %r
}

define i8 @invariant.callee.tgt(ptr %p) {
entry:
  %copy = alloca i8
  call void @llvm.memcpy.p0.p0.i64(ptr %copy, ptr %p, i64 1, i1 false)
  br label %first
first:
  %w = call i8 @reads_invariant(ptr %copy)
  br label %rest
rest:
  %r = phi i8 [ %w, %first ]
  ret i8 %r
}

define internal i8 @hands_to(ptr byval(i8) %s, ptr %f) {
first:
  %w = call i8 %f(ptr %s)
  ret i8 %w
}

; case: invariant.indirect is unproved by inline
; %f may be @reads_invariant.
define i8 @invariant.indirect(ptr %p, ptr %f) {
entry:
  %r = call i8 @hands_to(ptr byval(i8) %p, ptr %f)
  ret i8 %r
}

define i8 @invariant.indirect.tgt(ptr %p, ptr %f) {
entry:
  %copy = alloca i8
  call void @llvm.memcpy.p0.p0.i64(ptr %copy, ptr %p, i64 1, i1 false)
  br label %first
first:
  %w = call i8 %f(ptr %copy)
  br label %rest
rest:
  %r = phi i8 [ %w, %first ]
  ret i8 %r
}

!0 = !{}

define internal i8 @takes_vector(ptr byval(<3 x i32>) %s) {
first:
  %w = load i8, ptr %s
  ret i8 %w
}

; case: padded is unproved by inline
; The caller's object may end after 12 bytes.
define i8 @padded(ptr %p) {
entry:
  %r = call i8 @takes_vector(ptr byval(<3 x i32>) %p)
  ret i8 %r
}

define i8 @padded.tgt(ptr %p) {
entry:
  %copy = alloca <3 x i32>
  call void @llvm.memcpy.p0.p0.i64(ptr %copy, ptr %p, i64 16, i1 false)
  br label %first
first:
  %w = load i8, ptr %copy
  br label %rest
rest:
  %r = phi i8 [ %w, %first ]
  ret i8 %r
}
