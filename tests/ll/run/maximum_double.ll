; run: run
; Julia's max of doubles propagates NaN, and PTX has no max.NaN.f64.
; launch: {"kernel": "k", "grid": [1, 1, 1], "block": [4, 1, 1], "args": [{"name": "in", "buffer": "f64", "data": [1, 3, "NaN", "-Infinity"]}, {"name": "out", "buffer": "f64", "len": 4}], "expect": {"out": [2, 3, "NaN", 2]}}
target datalayout = "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @k(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %t = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %i = zext nneg i32 %t to i64
  %p = getelementptr inbounds double, ptr addrspace(1) %in, i64 %i
  %x = load double, ptr addrspace(1) %p
  %r = call double @llvm.maximum.f64(double %x, double 2.0)
  %q = getelementptr inbounds double, ptr addrspace(1) %out, i64 %i
  store double %r, ptr addrspace(1) %q
  ret void
}
