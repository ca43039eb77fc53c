; Rules of dse that the compiled kernels here do not use.
; passes: dse
target datalayout = "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

declare void @llvm.nvvm.barrier0()

define ptx_kernel void @reset(ptr align 16 %state, ptr noalias %flags, i32 %a, i32 %b) {
  %scratch = alloca i32
  store i32 %a, ptr %scratch
  store i32 0, ptr %flags
  store i32 %a, ptr %flags
  call void @llvm.nvvm.barrier0()
  %high = getelementptr i8, ptr %state, i64 4
  store i64 0, ptr %state
  store i32 %a, ptr %state
  store i32 %b, ptr %high
  call void @llvm.nvvm.barrier0()
  %old = load i32, ptr %flags
  store i32 %old, ptr %flags
  call void @llvm.nvvm.barrier0()
  store i32 0, ptr %flags
  store i8 1, ptr %flags
  ret void
}
