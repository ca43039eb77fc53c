; passes: always-inline,inline
; rewrites: always dead-callee small small only-call dead-callee
declare void @llvm.nvvm.bar.warp.sync(i32)
declare i32 @llvm.nvvm.vote.ballot.sync(i32, i1)

; check-not: @marked(
define internal i32 @marked(ptr byval(i32) align 4 %p) alwaysinline {
  %x = load i32, ptr %p
  store i32 0, ptr %p
  ret i32 %x
}

define i32 @twice(i32 %x) {
  %r = shl i32 %x, 1
  ret i32 %r
}

define internal void @meet() {
  %scratch = alloca i32
  store i32 1, ptr %scratch
  call void @llvm.nvvm.bar.warp.sync(i32 -1)
  ret void
}

define weak i32 @replaceable() {
  ret i32 1
}

; Inlined, its vote would be outside the caller's loop.
define void @dies_voting(i1 %c) {
  br i1 %c, label %die, label %done
die:
  %v = call i32 @llvm.nvvm.vote.ballot.sync(i32 -1, i1 true)
  unreachable
done:
  ret void
}

; check: @caller
; check: call void @llvm.memcpy.p0.p0.i64
; check-not: @twice
; check: call i32 @replaceable
; check: llvm.lifetime.start
; check: bar.warp.sync
; check: call void @dies_voting
define i32 @caller(ptr %p, i1 %c) {
  %a = call i32 @marked(ptr byval(i32) align 4 %p)
  %b = call i32 @twice(i32 %a)
  %d = call i32 @twice(i32 %b)
  %e = call i32 @replaceable()
  br label %loop
loop:
  call void @meet()
  call void @dies_voting(i1 %c)
  br i1 %c, label %loop, label %done
done:
  ret i32 %d
}
