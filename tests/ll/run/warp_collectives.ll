; run: run
; launch: {"kernel": "k", "grid": 1, "block": 4, "args": [{"name": "out", "buffer": "i32", "len": 24}],
; launch:  "expect": {"out": [0, 0, 1, 2,  1, 2, 3, 3,  2, 3, 0, 1,  10, 10, 10, 10,  5, 10, 5, 10,  15, 15, 15, 15]}}
; Shuffles in a segment of four lanes, a ballot, a match, and the lanes that are together.
define ptx_kernel void @k(ptr %out) {
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %parity = and i32 %tid, 1
  %is_odd = trunc i32 %parity to i1
  %up = call i32 @llvm.nvvm.shfl.sync.up.i32(i32 15, i32 %tid, i32 1, i32 7168)
  %down = call i32 @llvm.nvvm.shfl.sync.down.i32(i32 15, i32 %tid, i32 1, i32 7199)
  %across = call i32 @llvm.nvvm.shfl.sync.bfly.i32(i32 15, i32 %tid, i32 2, i32 31)
  %ballot = call i32 @llvm.nvvm.vote.ballot.sync(i32 15, i1 %is_odd)
  %alike = call i32 @llvm.nvvm.match.any.sync.i32(i32 15, i32 %parity)
  %active = call i32 @llvm.nvvm.activemask()
  call void @put(ptr %out, i32 0, i32 %up)
  call void @put(ptr %out, i32 1, i32 %down)
  call void @put(ptr %out, i32 2, i32 %across)
  call void @put(ptr %out, i32 3, i32 %ballot)
  call void @put(ptr %out, i32 4, i32 %alike)
  call void @put(ptr %out, i32 5, i32 %active)
  ret void
}

define void @put(ptr %out, i32 %row, i32 %value) {
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %slot = getelementptr [4 x i32], ptr %out, i32 %row, i32 %tid
  store i32 %value, ptr %slot
  ret void
}
