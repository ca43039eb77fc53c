; run: opt --passes=bdce
; Nothing uses these results, but each instruction is an event, or may not return.
; rewrites: none

declare i32 @may_hang() memory(none) nosync nounwind

define void @f(ptr %p, i1 %c) {
  %a = load volatile i32, ptr %p
  %b = load atomic i32, ptr %p monotonic, align 4
  %d = atomicrmw add ptr %p, i64 1 monotonic
  %e = call i32 @llvm.nvvm.vote.ballot.sync(i32 -1, i1 %c)
  %f = call i32 @may_hang()
  call void @llvm.assume(i1 %c)
  ret void
}

declare i32 @llvm.nvvm.vote.ballot.sync(i32, i1)
declare void @llvm.assume(i1)
