; run: opt --passes=dse
; A vote publishes nothing, and a relaxed atomic only its own bytes.
; rewrites: overwritten
; check-not: store i32 1

define void @f(ptr %p, i1 %c) {
  store i32 1, ptr %p
  %votes = call i32 @llvm.nvvm.vote.ballot.sync(i32 -1, i1 %c)
  %counter = getelementptr i32, ptr %p, i64 1
  %old = atomicrmw add ptr %counter, i32 1 monotonic
  store i32 2, ptr %p
  ret void
}

declare i32 @llvm.nvvm.vote.ballot.sync(i32, i1)
