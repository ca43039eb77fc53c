; run: run
; launch: {"kernel": "k", "grid": 1, "block": 32, "args": [{"name": "out", "buffer": "i32", "len": 1}],
; launch:  "expect": {"out": [496]}}
; An mbarrier's phase orders the writes before the arrivals with the reads after the wait.
@barrier = internal addrspace(3) global i64 undef, align 8
@tile = internal addrspace(3) global [32 x i32] undef
define ptx_kernel void @k(ptr %out) {
entry:
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %leads = icmp eq i32 %tid, 0
  br i1 %leads, label %init, label %arrive
init:
  call void @llvm.nvvm.mbarrier.init.shared(ptr addrspace(3) @barrier, i32 32)
  br label %arrive
arrive:
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  %mine = getelementptr i32, ptr addrspace(3) @tile, i32 %tid
  store i32 %tid, ptr addrspace(3) %mine
  %state = call i64 @llvm.nvvm.mbarrier.arrive.shared(ptr addrspace(3) @barrier)
  br label %wait
wait:
  %done = call i1 @llvm.nvvm.mbarrier.test.wait.shared(ptr addrspace(3) @barrier, i64 %state)
  br i1 %done, label %read, label %wait
read:
  %other = xor i32 %tid, 31
  %theirs = getelementptr i32, ptr addrspace(3) @tile, i32 %other
  %seen = load i32, ptr addrspace(3) %theirs
  %old = atomicrmw add ptr %out, i32 %seen monotonic
  ret void
}
