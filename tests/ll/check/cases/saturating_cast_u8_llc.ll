; expect: proved
; llc 22's clamp and conversion
target datalayout = "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @k(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %t = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %i = zext nneg i32 %t to i64
  %p = getelementptr inbounds float, ptr addrspace(1) %in, i64 %i
  %x = load float, ptr addrspace(1) %p
  %r = call i8 @llvm.fptoui.sat.i8.f32(float %x)
  %q = getelementptr inbounds i8, ptr addrspace(1) %out, i64 %i
  store i8 %r, ptr addrspace(1) %q
  ret void
}
