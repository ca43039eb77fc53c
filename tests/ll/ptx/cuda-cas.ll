; run: opt -O3 --emit=ptx --atomics=cuda
; This is clang's atomicCAS, which CUDA defines as relaxed at device scope.
; check-not: fence
; check: atom.relaxed.gpu.global.cas.b32
target triple = "nvptx64-nvidia-cuda"
define ptx_kernel void @k(ptr %p) {
  %x = cmpxchg ptr %p, i32 0, i32 1 seq_cst seq_cst
  ret void
}
