; run: check
; verdict: unknown | proved
; The second barrier orders nothing.
; check: the model is stricter than the hardware
declare void @llvm.nvvm.barrier.cta.sync.aligned.all(i32)
define i32 @src(ptr addrspace(3) %p, ptr addrspace(3) %q) convergent {
  store i32 1, ptr addrspace(3) %p
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  %v = load i32, ptr addrspace(3) %q
  ret i32 %v
}
define i32 @tgt(ptr addrspace(3) %p, ptr addrspace(3) %q) convergent {
  store i32 1, ptr addrspace(3) %p
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  %v = load i32, ptr addrspace(3) %q
  ret i32 %v
}
