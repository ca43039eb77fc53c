; expect: refuted
; why: A 32-bit add loses the carry into the high word of the counter.
target datalayout = "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

define void @src(ptr addrspace(1) %counter) {
  %old = atomicrmw add ptr addrspace(1) %counter, i64 1 monotonic, align 8
  ret void
}

define void @tgt(ptr addrspace(1) %counter) {
  %old = atomicrmw add ptr addrspace(1) %counter, i32 1 monotonic, align 8
  ret void
}
