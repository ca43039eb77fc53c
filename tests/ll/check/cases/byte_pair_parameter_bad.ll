; expect: refuted
; The two bytes are read as one halfword, and both lanes get the first
target datalayout = "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @k(<2 x i8> %gain, ptr addrspace(1) %out) {
  %t = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %i = zext nneg i32 %t to i64
  %lane = and i32 %t, 1
  %g = extractelement <2 x i8> %gain, i32 %lane
  %r = sitofp i8 %g to float
  %q = getelementptr inbounds float, ptr addrspace(1) %out, i64 %i
  store float %r, ptr addrspace(1) %q, align 4
  ret void
}
