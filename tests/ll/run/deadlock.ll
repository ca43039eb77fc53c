; run: run
; launch: {"kernel": "k", "grid": 1, "block": 32, "args": [{"name": "out", "buffer": "i32", "len": 1}]}
; fault: deadlock: this thread waits for others of its block, which wait somewhere else
define ptx_kernel void @k(ptr %out) {
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %is_first = icmp ult i32 %tid, 16
  br i1 %is_first, label %first, label %rest
first:
  call void @llvm.nvvm.bar.warp.sync(i32 -1)
  ret void
rest:
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  ret void
}
