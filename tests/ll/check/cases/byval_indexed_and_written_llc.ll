; expect: proved
; llc 22's output, which copies the kernel's parameter to local memory
target datalayout = "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

define i32 @bump(ptr byval([4 x i32]) align 4 %a, i64 %j) noinline {
  %p = getelementptr inbounds i32, ptr %a, i64 %j
  store i32 100, ptr %p, align 4
  %f = getelementptr inbounds i8, ptr %a, i64 4
  %r = load i32, ptr %f, align 4
  ret i32 %r
}
define ptx_kernel void @k(ptr byval([4 x i32]) align 4 %a, ptr addrspace(1) %out) {
  %t = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %i = zext nneg i32 %t to i64
  %x = call i32 @bump(ptr byval([4 x i32]) align 4 %a, i64 %i)
  %p = getelementptr inbounds i32, ptr %a, i64 %i
  %y = load i32, ptr %p, align 4
  %r = add i32 %x, %y
  %q = getelementptr inbounds i32, ptr addrspace(1) %out, i64 %i
  store i32 %r, ptr addrspace(1) %q, align 4
  ret void
}
