define void @sync() {
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  ret void
}

define void @k() convergent {
  call void @sync()
  ret void
}
