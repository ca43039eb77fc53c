; run: scripted
; An alloca keeps its size and its lifetime.

define void @smaller() {
  %a = alloca i64 ; dropped: %a = alloca i8, align 8 ; because: an alloca changed
  call void @use(ptr %a)
  ret void
}

; An object with a `lifetime.start` is dead until then.
define void @starts_late() {
  %a = alloca i32
  %b = alloca i32
  call void @use(ptr %a)
  call void @llvm.lifetime.start.p0(ptr %b) ; dropped: call void @llvm.lifetime.start.p0(ptr %a) ; because: lifetime marker
  ret void
}

; Nothing is known of the size of an alloca on a path that does not make it.
define i1 @never_made(i64 noundef %n, i1 noundef %c) {
entry:
  br i1 %c, label %make, label %join
make:
  %a = alloca i8, i64 %n
  br label %join
join:
  %p = phi ptr [ null, %entry ], [ %a, %make ]
  %none = icmp eq ptr %p, null
  %huge = icmp slt i64 %n, 0
  %both = and i1 %none, %huge ; dropped: use false
  ret i1 %both
}

declare void @use(ptr)
