; run: opt --passes= --emit=ptx --validate=strict
; No target has the votes and shuffles that name no lanes, so the active ones are named.
; check: activemask.b32 %lanes; vote.sync.ballot.b32
; check: activemask.b32 %lanes; shfl.sync.down.b32
define i32 @f(i1 %p) {
  %ballot = call i32 @llvm.nvvm.vote.ballot(i1 %p)
  %next = call i32 @llvm.nvvm.shfl.down.i32(i32 %ballot, i32 1, i32 31)
  ret i32 %next
}
