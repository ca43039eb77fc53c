; passes: correlated-propagation
; rewrites: known-comparison known-condition known-index unsigned unsigned unsigned disjoint-sum no-wrap
declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()

; check: udiv i32 %x, 3
; check: select i1 true, i32 %q, i32 0
; check: select i1 true, i32 %a, i32 1
; check: icmp sgt i32 %x, 9
define i32 @guarded(i32 %x) {
  %big = icmp sgt i32 %x, 5
  br i1 %big, label %then, label %else
then:
  %positive = icmp sgt i32 %x, 0
  %q = sdiv i32 %x, 3
  %a = select i1 %positive, i32 %q, i32 0
  %b = select i1 %big, i32 %a, i32 1
  %open = icmp sgt i32 %x, 9
  %r = select i1 %open, i32 %b, i32 2
  ret i32 %r
else:
  ret i32 0
}

; check: add nuw nsw i32 %tid, 1
define ptr @neighbour(ptr %p) {
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %i = add i32 %tid, 1
  %r = getelementptr i32, ptr %p, i32 %i
  ret ptr %r
}

; check: zext nneg i32 %tid to i64
; check: urem i32 %tid, %count
define i64 @naturals(i16 %n) {
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %wide = sext i32 %tid to i64
  %count = zext i16 %n to i32
  %rest = srem i32 %tid, %count
  %more = zext i32 %rest to i64
  %r = xor i64 %wide, %more
  ret i64 %r
}

; A thread's number may have the bit 512.
; check: add nuw nsw i32 %tid, 1024
; check: xor i32 %tid, 512
define ptr @swizzled(ptr %p) {
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %i = xor i32 %tid, 1024
  %j = xor i32 %tid, 512
  %wide.i = zext nneg i32 %i to i64
  %wide.j = zext nneg i32 %j to i64
  %row = getelementptr i32, ptr %p, i64 %wide.i
  %r = getelementptr i32, ptr %row, i64 %wide.j
  ret ptr %r
}

; check: getelementptr i32, ptr %sums, i32 0
define i32 @first_thread(i32 %x) {
  %sums = alloca [1 x i32]
  store i32 %x, ptr %sums
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %first = icmp slt i32 %tid, 1
  br i1 %first, label %then, label %else
then:
  %at = getelementptr i32, ptr %sums, i32 %tid
  %r = load i32, ptr %at
  ret i32 %r
else:
  ret i32 0
}
