; run: run
; Rust's `x as u8` saturates, and gives 0 for NaN.
; launch: {"kernel": "k", "grid": [1, 1, 1], "block": [4, 1, 1], "args": [{"name": "in", "buffer": "f32", "data": [-4, 300, "NaN", 17.9]}, {"name": "out", "buffer": "u8", "len": 4}], "expect": {"out": [0, 255, 0, 17]}}
target datalayout = "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @k(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %t = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %i = zext nneg i32 %t to i64
  %p = getelementptr inbounds float, ptr addrspace(1) %in, i64 %i
  %x = load float, ptr addrspace(1) %p
  %r = call i8 @llvm.fptoui.sat.i8.f32(float %x)
  %q = getelementptr inbounds i8, ptr addrspace(1) %out, i64 %i
  store i8 %r, ptr addrspace(1) %q
  ret void
}
