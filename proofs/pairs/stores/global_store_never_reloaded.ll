; expect: refuted
; why: The kernel never reads its output again, but the host does.
target datalayout = "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()

define ptx_kernel void @src(ptr %out, i32 %x) {
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %i = zext i32 %tid to i64
  %slot = getelementptr inbounds i32, ptr %out, i64 %i
  store i32 %x, ptr %slot, align 4
  ret void
}

define ptx_kernel void @tgt(ptr %out, i32 %x) {
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %i = zext i32 %tid to i64
  %slot = getelementptr inbounds i32, ptr %out, i64 %i
  ret void
}
