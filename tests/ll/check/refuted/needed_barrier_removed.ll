; run: check
; verdict: refuted
; Nothing else orders the store before the neighbour's load.
; check: the target lacks the @llvm.nvvm.barrier
declare void @llvm.nvvm.barrier.cta.sync.aligned.all(i32)
define i32 @src(ptr addrspace(3) %mine, ptr addrspace(3) %theirs, i32 %x) convergent {
  store i32 %x, ptr addrspace(3) %mine
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  %v = load i32, ptr addrspace(3) %theirs
  ret i32 %v
}
define i32 @tgt(ptr addrspace(3) %mine, ptr addrspace(3) %theirs, i32 %x) convergent {
  store i32 %x, ptr addrspace(3) %mine
  %v = load i32, ptr addrspace(3) %theirs
  ret i32 %v
}
