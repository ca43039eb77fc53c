; run: opt --passes=dse
; No other thread can see a private store, so a barrier does not keep it.
; rewrites: overwritten
; check-not: store i32 1

define i32 @f() {
  %slot = alloca i32
  store i32 1, ptr %slot
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  store i32 2, ptr %slot
  %x = load i32, ptr %slot
  ret i32 %x
}

declare void @llvm.nvvm.barrier.cta.sync.aligned.all(i32)
