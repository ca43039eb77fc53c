; run: against-ptx
; The size of a cluster is part of the launch.
; check: @f has other launch bounds

define ptx_kernel void @f(ptr addrspace(1) %q) "nvvm.cluster_dim"="2,1,1" {
  %t = call i32 @llvm.nvvm.read.ptx.sreg.cluster.nctarank()
  store i32 %t, ptr addrspace(1) %q
  ret void
}
