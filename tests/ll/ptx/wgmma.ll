; run: opt -O3 --emit=ptx --arch=sm_90a
; Triton's tl.dot on Hopper.
; check: .version 8.0
; check: wgmma.fence.sync.aligned;
; check: wgmma.commit_group.sync.aligned;
target datalayout = "e-p3:32:32-p4:32:32-p5:32:32-i64:64-i128:128-v16:16-v32:32-n16:32:64"
define ptx_kernel void @k() {
  call void @llvm.nvvm.wgmma.fence.sync.aligned()
  call void @llvm.nvvm.wgmma.commit_group.sync.aligned()
  ret void
}
declare void @llvm.nvvm.wgmma.fence.sync.aligned()
declare void @llvm.nvvm.wgmma.commit_group.sync.aligned()
