; expect: proved
; llc 22 folds the conversions of constant NaNs as the PTX manual says
target datalayout = "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @k(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %t = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %i = zext nneg i32 %t to i64
  %p = getelementptr inbounds double, ptr addrspace(1) %in, i64 %i
  %x = load double, ptr addrspace(1) %p
  %a = call i32 @llvm.nvvm.d2i.rz(double %x)
  %c = call i32 @llvm.nvvm.d2i.rz(double 0x7FF8000000000000)
  %d = call i32 @llvm.nvvm.f2i.rz(float 0x7FF8000000000000)
  %e = xor i32 %a, %c
  %r = add i32 %e, %d
  %q = getelementptr inbounds i32, ptr addrspace(1) %out, i64 %i
  store i32 %r, ptr addrspace(1) %q
  ret void
}
