; run: against-ptx
; The constructor sets g to 7; the PTX has neither it nor the list, so g stays 0.
; check: there is no model of @llvm.global_ctors
target datalayout = "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"
@g = addrspace(1) global i32 0, align 4
@llvm.global_ctors = appending global [1 x {i32, ptr, ptr}] [{i32, ptr, ptr} {i32 65535, ptr @init, ptr null}]
define internal void @init() {
  store i32 7, ptr addrspace(1) @g
  ret void
}
define ptx_kernel void @k() {
 ret void
}
