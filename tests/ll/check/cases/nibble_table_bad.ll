; expect: refuted
; The initializer has one lane in each byte, as llc 22 prints it, and the kernel reads it packed
target datalayout = "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

@levels = addrspace(1) constant <6 x i4> <i4 -7, i4 3, i4 0, i4 5, i4 -1, i4 6>, align 4
define ptx_kernel void @k(ptr addrspace(1) %out) {
  %t = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %i = zext nneg i32 %t to i64
  %v = load <6 x i4>, ptr addrspace(1) @levels, align 4
  %n = extractelement <6 x i4> %v, i32 %t
  %r = sext i4 %n to i32
  %q = getelementptr inbounds i32, ptr addrspace(1) %out, i64 %i
  store i32 %r, ptr addrspace(1) %q, align 4
  ret void
}
