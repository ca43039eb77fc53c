; run: run
; launch: {"kernel": "k", "grid": 1, "block": 96, "args": [{"name": "out", "buffer": "i32", "data": [1000]}],
; launch:  "expect": {"out": [48]}}
; Threads that have ended count as having arrived, and as having voted for nothing.
define ptx_kernel void @k(ptr %out) {
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %is_first = icmp ult i32 %tid, 40
  br i1 %is_first, label %first, label %rest
first:
  %count = call i32 @llvm.nvvm.barrier.cta.red.popc.aligned.all(i32 0, i1 true)
  %lanes = call i32 @llvm.nvvm.redux.sync.add(i32 1, i32 -1)
  %both = add i32 %count, %lanes
  %old = atomicrmw umin ptr %out, i32 %both monotonic
  ret void
rest:
  ; These threads end at once.
  ret void
}
