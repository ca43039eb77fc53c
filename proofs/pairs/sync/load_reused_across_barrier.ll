; expect: refuted
; why: The neighbouring thread rewrites the slot between the two barriers.
target datalayout = "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

@tile = internal addrspace(3) global [1024 x i32] undef, align 4
declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()
declare void @llvm.nvvm.barrier.cta.sync.aligned.all(i32)

define i32 @src(i32 %x) convergent {
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %other = xor i32 %tid, 1
  %mine = getelementptr inbounds i32, ptr addrspace(3) @tile, i32 %tid
  %theirs = getelementptr inbounds i32, ptr addrspace(3) @tile, i32 %other
  store i32 %tid, ptr addrspace(3) %mine, align 4
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  %first = load i32, ptr addrspace(3) %theirs, align 4
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  store i32 %x, ptr addrspace(3) %mine, align 4
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  %second = load i32, ptr addrspace(3) %theirs, align 4
  %r = add i32 %first, %second
  ret i32 %r
}

define i32 @tgt(i32 %x) convergent {
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %other = xor i32 %tid, 1
  %mine = getelementptr inbounds i32, ptr addrspace(3) @tile, i32 %tid
  %theirs = getelementptr inbounds i32, ptr addrspace(3) @tile, i32 %other
  store i32 %tid, ptr addrspace(3) %mine, align 4
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  %first = load i32, ptr addrspace(3) %theirs, align 4
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  store i32 %x, ptr addrspace(3) %mine, align 4
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  %r = add i32 %first, %first
  ret i32 %r
}
