; run: against-ptx
; `ldu` promises one address for the whole warp.
; check: the whole warp has one address

define ptx_kernel void @f(ptr addrspace(1) noalias readonly %p, ptr addrspace(1) %q) {
  %t = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %i = zext i32 %t to i64
  %a = getelementptr i32, ptr addrspace(1) %p, i64 %i
  %b = getelementptr i32, ptr addrspace(1) %q, i64 %i
  %v = load i32, ptr addrspace(1) %a
  store i32 %v, ptr addrspace(1) %b
  ret void
}
