; run: check
; This thread wrote the word before the barrier. After it, the word may be another's.
; verdict: refuted | unknown

define void @src(ptr %p) {
  store i32 1, ptr %p
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  %v = load i32, ptr %p
  ret void
}

define void @tgt(ptr %p) {
  store i32 1, ptr %p
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  %v = load i32, ptr %p
  store i32 %v, ptr %p
  ret void
}
