; run: run
; launch: {"kernel": "k", "grid": 1, "block": 1, "args": [{"name": "in", "buffer": "i32", "data": [1]}, {"name": "out", "buffer": "i32", "len": 2}],
; launch:  "expect": {"out": [0, 9]}}
@stage = internal addrspace(3) global i32 undef, align 4
define ptx_kernel void @k(ptr addrspace(1) %in, ptr %out) {
  call void @llvm.nvvm.cp.async.ca.shared.global.4(ptr addrspace(3) @stage, ptr addrspace(1) %in)
  call void @llvm.nvvm.cp.async.commit.group()
  call void @llvm.nvvm.cp.async.wait.group(i32 0)
  %index = load i32, ptr addrspace(3) @stage
  %slot = getelementptr i32, ptr %out, i32 %index
  store i32 9, ptr %slot
  ret void
}
