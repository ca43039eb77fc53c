; Stores that sink into a join.

declare void @event()

; case: triangle is proved by replace: new sinks first second
define i32 @triangle(ptr %p, ptr noalias %q, ptr %r, i1 %c) {
entry:
  store i32 0, ptr %p ; as first
  br i1 %c, label %then, label %join
then:
  %v = load i32, ptr %q
  store i32 %v, ptr %p ; as second
  br label %join
join:
  ret i32 0
}
define i32 @triangle.tgt(ptr %p, ptr noalias %q, ptr %r, i1 %c) {
entry:
  br i1 %c, label %then, label %join
then:
  %v = load i32, ptr %q
  br label %join
join:
  %m = phi i32 [ 0, %entry ], [ %v, %then ]
  store i32 %m, ptr %p ; as new
  ret i32 0
}

; case: read_first is unproved by replace: new sinks first second
; The load may read the first store.
define i32 @read_first(ptr %p, ptr noalias %q, ptr %r, i1 %c) {
entry:
  store i32 0, ptr %p ; as first
  br i1 %c, label %then, label %join
then:
  %v = load i32, ptr %r
  store i32 %v, ptr %p ; as second
  br label %join
join:
  ret i32 0
}
define i32 @read_first.tgt(ptr %p, ptr noalias %q, ptr %r, i1 %c) {
entry:
  br i1 %c, label %then, label %join
then:
  %v = load i32, ptr %r
  br label %join
join:
  %m = phi i32 [ 0, %entry ], [ %v, %then ]
  store i32 %m, ptr %p ; as new
  ret i32 0
}

; case: written_after is unproved by replace: new sinks first second
define i32 @written_after(ptr %p, ptr noalias %q, ptr %r, i1 %c) {
entry:
  store i32 0, ptr %p ; as first
  br i1 %c, label %then, label %join
then:
  %v = load i32, ptr %q
  store i32 %v, ptr %p ; as second
  store i32 7, ptr %r
  br label %join
join:
  ret i32 0
}
define i32 @written_after.tgt(ptr %p, ptr noalias %q, ptr %r, i1 %c) {
entry:
  br i1 %c, label %then, label %join
then:
  %v = load i32, ptr %q
  store i32 7, ptr %r
  br label %join
join:
  %m = phi i32 [ 0, %entry ], [ %v, %then ]
  store i32 %m, ptr %p ; as new
  ret i32 0
}

; case: published is unproved by replace: new sinks first second
define i32 @published(ptr %p, ptr noalias %q, ptr %r, i1 %c) {
entry:
  store i32 0, ptr %p ; as first
  call void @event()
  br i1 %c, label %then, label %join
then:
  %v = load i32, ptr %q
  store i32 %v, ptr %p ; as second
  br label %join
join:
  ret i32 0
}
define i32 @published.tgt(ptr %p, ptr noalias %q, ptr %r, i1 %c) {
entry:
  call void @event()
  br i1 %c, label %then, label %join
then:
  %v = load i32, ptr %q
  br label %join
join:
  %m = phi i32 [ 0, %entry ], [ %v, %then ]
  store i32 %m, ptr %p ; as new
  ret i32 0
}

; case: wrong_value is unproved by replace: new sinks first second
define i32 @wrong_value(ptr %p, ptr noalias %q, ptr %r, i1 %c) {
entry:
  store i32 0, ptr %p ; as first
  br i1 %c, label %then, label %join
then:
  %v = load i32, ptr %q
  store i32 %v, ptr %p ; as second
  br label %join
join:
  ret i32 0
}
define i32 @wrong_value.tgt(ptr %p, ptr noalias %q, ptr %r, i1 %c) {
entry:
  br i1 %c, label %then, label %join
then:
  %v = load i32, ptr %q
  br label %join
join:
  %m = phi i32 [ 1, %entry ], [ %v, %then ]
  store i32 %m, ptr %p ; as new
  ret i32 0
}

; case: more_aligned is unproved by replace: new sinks first second
define i32 @more_aligned(ptr %p, ptr noalias %q, ptr %r, i1 %c) {
entry:
  store i32 0, ptr %p ; as first
  br i1 %c, label %then, label %join
then:
  %v = load i32, ptr %q
  store i32 %v, ptr %p ; as second
  br label %join
join:
  ret i32 0
}
define i32 @more_aligned.tgt(ptr %p, ptr noalias %q, ptr %r, i1 %c) {
entry:
  br i1 %c, label %then, label %join
then:
  %v = load i32, ptr %q
  br label %join
join:
  %m = phi i32 [ 0, %entry ], [ %v, %then ]
  store i32 %m, ptr %p, align 8 ; as new
  ret i32 0
}

; case: other_change is unproved by replace: new sinks first second
define i32 @other_change(ptr %p, ptr noalias %q, ptr %r, i1 %c) {
entry:
  store i32 0, ptr %p ; as first
  br i1 %c, label %then, label %join
then:
  %v = load i32, ptr %q
  store i32 %v, ptr %p ; as second
  br label %join
join:
  ret i32 0
}
define i32 @other_change.tgt(ptr %p, ptr noalias %q, ptr %r, i1 %c) {
entry:
  br i1 %c, label %then, label %join
then:
  %v = load i32, ptr %q
  br label %join
join:
  %m = phi i32 [ 0, %entry ], [ %v, %then ]
  store i32 %m, ptr %p ; as new
  ret i32 1
}
