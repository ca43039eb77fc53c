; run: check
; verdict: refuted | unknown
; Only the call says that threads meet in the callee.

define void @sync() {
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  ret void
}

define void @k() convergent {
  call void @sync() convergent
  ret void
}
