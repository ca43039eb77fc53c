; run: check
; verdict: unknown | proved
; Once its load is forwarded, no thread reads the last store.
target triple = "nvptx64-nvidia-cuda"
@S = internal addrspace(3) global [1024 x i32] undef
define ptx_kernel void @src(ptr %out, i32 %v) {
  %t = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %p = getelementptr [1024 x i32], ptr addrspace(3) @S, i32 0, i32 %t
  store i32 1, ptr addrspace(3) %p
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  %a = load i32, ptr addrspace(3) @S
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  store i32 %v, ptr addrspace(3) %p
  %b = load i32, ptr addrspace(3) %p
  %s = add i32 %a, %b
  %o = getelementptr i32, ptr %out, i32 %t
  store i32 %s, ptr %o
  ret void
}
define ptx_kernel void @tgt(ptr %out, i32 %v) {
  %t = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %p = getelementptr [1024 x i32], ptr addrspace(3) @S, i32 0, i32 %t
  store i32 1, ptr addrspace(3) %p
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  %a = load i32, ptr addrspace(3) @S
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  %s = add i32 %a, %v
  %o = getelementptr i32, ptr %out, i32 %t
  store i32 %s, ptr %o
  ret void
}
