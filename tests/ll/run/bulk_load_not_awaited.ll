; run: run
; launch: {"kernel": "k", "grid": 1, "block": 1, "args": [{"name": "in", "buffer": "i32", "data": [1, 2, 3, 4]},
; launch:  {"name": "out", "buffer": "i32", "len": 4}]}
; fault: races with an asynchronous write
target triple = "nvptx64-nvidia-cuda"
@tile = internal addrspace(3) global [4 x i32] undef, align 16
@barrier = internal addrspace(3) global i64 undef, align 8

define ptx_kernel void @k(ptr addrspace(1) %in, ptr addrspace(1) %out) "target-cpu"="sm_90" {
entry:
  call void @llvm.nvvm.mbarrier.init.shared(ptr addrspace(3) @barrier, i32 1)
  %state = call i64 @llvm.nvvm.mbarrier.arrive.expect.tx.scope.cta.space.cta(ptr addrspace(3) @barrier, i32 16)
  call void @llvm.nvvm.cp.async.bulk.global.to.shared.cta(ptr addrspace(3) @tile, ptr addrspace(3) @barrier, ptr addrspace(1) %in, i32 16, i64 0, i1 false)
  br label %wait
wait:
  %done = icmp eq i32 0, 0
  br i1 %done, label %use, label %wait
use:
  %first = load i32, ptr addrspace(3) @tile
  %more = add i32 %first, 10
  store i32 %more, ptr addrspace(3) @tile
  call void @llvm.nvvm.cp.async.bulk.shared.cta.to.global(ptr addrspace(1) %out, ptr addrspace(3) @tile, i32 16, i64 0, i1 false)
  call void @llvm.nvvm.cp.async.bulk.commit.group()
  call void @llvm.nvvm.cp.async.bulk.wait.group(i32 0)
  store i32 0, ptr addrspace(3) @tile
  ret void
}
