; run: run
; launch: {"kernel": "k", "grid": 1, "block": 64, "args": [{"name": "out", "buffer": "i32", "len": 1}]}
; fault: threads reach different barrier instructions
define ptx_kernel void @k(ptr %out) {
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %is_first = icmp ult i32 %tid, 16
  br i1 %is_first, label %first, label %rest
first:
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  ret void
rest:
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  ret void
}
