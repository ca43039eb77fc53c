; run: run
; launch: {"kernel": "k", "grid": 1, "block": 64, "args": [{"name": "out", "buffer": "i32", "len": 1}],
; launch:  "expect": {"out": [96]}}
; One warp only arrives at a named barrier, and the other waits for it.
@mailbox = internal addrspace(3) global i32 undef
define ptx_kernel void @k(ptr %out) {
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %is_first = icmp ult i32 %tid, 32
  br i1 %is_first, label %first, label %rest
first:
  store volatile i32 3, ptr addrspace(3) @mailbox
  call void @llvm.nvvm.barrier.cta.arrive.aligned.count(i32 5, i32 64)
  ret void
rest:
  call void @llvm.nvvm.barrier.cta.sync.aligned.count(i32 5, i32 64)
  %message = load i32, ptr addrspace(3) @mailbox
  %sum = atomicrmw add ptr %out, i32 %message monotonic
  ret void
}
