; run: run
; A signed byte is converted to bfloat, as in dequantization.
; launch: {"kernel": "k", "grid": [1, 1, 1], "block": [4, 1, 1], "args": [{"name": "in", "buffer": "i8", "data": [1, -1, 0, 0]}, {"name": "out", "buffer": "u16", "len": 4}], "expect": {"out": [16256, 49024, 0, 0]}}
target datalayout = "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @k(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %t = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %i = zext nneg i32 %t to i64
  %p = getelementptr inbounds i8, ptr addrspace(1) %in, i64 %i
  %x = load i8, ptr addrspace(1) %p
  %r = sitofp i8 %x to bfloat
  %q = getelementptr inbounds bfloat, ptr addrspace(1) %out, i64 %i
  store bfloat %r, ptr addrspace(1) %q
  ret void
}
