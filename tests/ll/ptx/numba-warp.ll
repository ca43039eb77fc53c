; run: opt -O3 --emit=ptx
; Numba writes these NVVM forms of shuffle, vote and match.
; check: shfl.sync.down.b32
; check: vote.sync.ballot.b32
; check: match.all.sync.b32
target triple = "nvptx64-nvidia-cuda"
define void @f(i32 %x, i1 %p) {
  %a = call {i32, i1} @llvm.nvvm.shfl.sync.i32(i32 -1, i32 2, i32 %x, i32 1, i32 31)
  %b = call {i32, i1} @llvm.nvvm.vote.sync(i32 -1, i32 3, i1 %p)
  %c = call {i32, i1} @llvm.nvvm.match.all.sync.i32(i32 -1, i32 %x)
  ret void
}
