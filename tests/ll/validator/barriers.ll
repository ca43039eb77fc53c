; run: scripted
; A barrier publishes every byte that another thread can reach, and may change it.
@tile = internal addrspace(3) global [64 x i32] undef

define i32 @across(ptr %global, ptr noalias %restricted) {
  %private = alloca i32
  store i32 1, ptr addrspace(3) @tile ; dropped: erase ; because: memory is the same
  store i32 1, ptr %global ; dropped: erase
  store i32 1, ptr %restricted ; dropped: erase
  store i32 1, ptr %private ; proved: erase
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  store i32 2, ptr addrspace(3) @tile
  store i32 2, ptr %global
  store i32 2, ptr %restricted
  store i32 2, ptr %private
  %a = load i32, ptr %private
  %b = load i32, ptr addrspace(3) @tile
  %sum = add i32 %a, %b
  ret i32 %sum
}

define i32 @reloads(ptr noalias %p) {
  %before = load i32, ptr %p
  %again = load i32, ptr %p ; proved: use %before
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  %after = load i32, ptr %p ; dropped: use %before
  %sum = add i32 %again, %after
  ret i32 %sum
}

define void @stored_back(ptr %p) {
  %old = load i32, ptr %p
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  store i32 %old, ptr %p ; refuted: erase ; hint: changes nothing
  ret void
}

define void @redundant_barrier() {
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0) ; dropped: erase ; because: after the same events
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0) ; refuted: call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 1)
  ret void ; dropped: insert call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
}
