; run: run
; Rust's AtomicBool::compare_exchange is a one-byte compare-and-swap.
; launch: {"kernel": "k", "grid": [1, 1, 1], "block": [4, 1, 1], "args": [{"name": "lock", "buffer": "u8", "data": [0, 3, 0, 200]}, {"name": "out", "buffer": "u8", "len": 4}], "expect": {"lock": [1, 3, 1, 200], "out": [0, 3, 0, 200]}}
target datalayout = "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @k(ptr addrspace(1) %lock, ptr addrspace(1) %out) {
  %t = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %i = zext nneg i32 %t to i64
  %p = getelementptr inbounds i8, ptr addrspace(1) %lock, i64 %i
  %c = cmpxchg ptr addrspace(1) %p, i8 0, i8 1 syncscope("device") acq_rel acquire, align 1
  %r = extractvalue { i8, i1 } %c, 0
  %q = getelementptr inbounds i8, ptr addrspace(1) %out, i64 %i
  store i8 %r, ptr addrspace(1) %q, align 1
  ret void
}
