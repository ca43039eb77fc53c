; run: opt -O3
; check: store i32 1
; check: call void @leave_if
; Odd threads exit inside the external call, so the store before it is seen.
declare void @leave_if(i32) nounwind
define ptx_kernel void @k(ptr %in, ptr noalias %out) {
  %t = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %p = getelementptr i32, ptr %out, i32 %t
  store i32 1, ptr %p
  call void @leave_if(i32 %t)
  store i32 2, ptr %p
  ret void
}
