; run: against-ptx
; The IR has no cluster.
; check: launch bounds

target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @k(ptr addrspace(1) %o, i64 %a, i32 %x) {
  %v = call i32 @llvm.nvvm.read.ptx.sreg.cluster.nctaid.y()
  store i32 %v, ptr addrspace(1) %o, align 4
  ret void
}

declare noundef range(i32 1, 65536) i32 @llvm.nvvm.read.ptx.sreg.cluster.nctaid.y() #0

attributes #0 = { nocallback nofree nosync nounwind speculatable willreturn memory(none) }
