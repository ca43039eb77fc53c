; passes: correlated-propagation
; rewrites: known-comparison known-condition unsigned no-wrap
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
