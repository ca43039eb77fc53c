; run: run
; launch: {"kernel": "k", "grid": [2, 2], "block": 32, "args": [{"name": "out", "buffer": "i32", "len": 4}]}
; fault: of the cluster is not running
target triple = "nvptx64-nvidia-cuda"
@tile = internal addrspace(3) global [32 x i32] undef
define ptx_kernel void @k(ptr %out) "target-cpu"="sm_90" "nvvm.cluster_dim"="1,2,1" {
  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %x = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %y = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.y()
  %rank = call i32 @llvm.nvvm.read.ptx.sreg.cluster.ctarank()
  %row = shl i32 %y, 1
  %block = add i32 %row, %x
  %own = getelementptr i32, ptr addrspace(3) @tile, i32 %thread
  store i32 %block, ptr addrspace(3) %own
  call void @llvm.nvvm.barrier.cluster.arrive()
  call void @llvm.nvvm.barrier.cluster.wait()
  %peer = xor i32 %rank, 1
  %theirs = call ptr addrspace(7) @llvm.nvvm.mapa.shared.cluster(ptr addrspace(3) %own, i32 %peer)
  %value = load i32, ptr addrspace(7) %theirs
  %at = getelementptr i32, ptr %out, i32 %block
  store i32 %value, ptr %at
  ret void
}
