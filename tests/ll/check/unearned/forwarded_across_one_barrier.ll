; run: check
; verdict: unknown | proved
; Another thread's write would race with the store or with the load.
declare void @llvm.nvvm.barrier.cta.sync.aligned.all(i32)
define i32 @src(ptr addrspace(3) %p, i32 %x) convergent {
  store i32 %x, ptr addrspace(3) %p
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  %v = load i32, ptr addrspace(3) %p
  ret i32 %v
}
define i32 @tgt(ptr addrspace(3) %p, i32 %x) convergent {
  store i32 %x, ptr addrspace(3) %p
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  ret i32 %x
}
