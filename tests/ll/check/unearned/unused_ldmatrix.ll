; run: check
; verdict: unknown | proved
; LLVM drops a matrix load whose result is not used.

define void @src(ptr addrspace(3) %p) {
  %v = call i32 @llvm.nvvm.ldmatrix.sync.aligned.m8n8.x1.b16.p3(ptr addrspace(3) %p)
  ret void
}
define void @tgt(ptr addrspace(3) %p) {
  ret void
}
