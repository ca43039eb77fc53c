; run: run
; atomicrmw fsub keeps subnormals, and atom.add.f32 flushes them.
; launch: {"kernel": "k", "grid": [1], "block": [4], "args": [{"name": "in", "buffer": "u32", "len": 8}, {"name": "out", "buffer": "u32", "len": 8}], "expect": {"out": [2147483649, 2147483649, 2147483649, 2147483649, 0, 0, 0, 0]}}
target datalayout = "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"
define ptx_kernel void @k(ptr %in, ptr %out) {
  %t = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %p = getelementptr float, ptr %out, i32 %t
  %r = atomicrmw fsub ptr %p, float 0x36A0000000000000 monotonic
  ret void
}
