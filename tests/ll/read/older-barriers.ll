; run: opt --passes=
; Every older spelling of a barrier becomes `llvm.nvvm.barrier.cta.*`, and its declaration goes.
; check-not: barrier0
; check: call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
; check: call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 %n)
; check: call void @llvm.nvvm.barrier.cta.sync.aligned.count(i32 1, i32 64)
; check: call void @llvm.nvvm.barrier.cta.sync.all(i32 2)
; check: call void @llvm.nvvm.barrier.cta.sync.count(i32 3, i32 32)
; check: %1 = icmp ne i32 %n, 0
; check: %count = call i32 @llvm.nvvm.barrier.cta.red.popc.aligned.all(i32 0, i1 %1)
; check: %3 = call i1 @llvm.nvvm.barrier.cta.red.and.aligned.all(i32 0, i1 %2)
; check: %all = zext i1 %3 to i32
; check: declare void @llvm.nvvm.barrier.cta.sync.aligned.all(i32)
declare void @llvm.nvvm.barrier0()
declare void @llvm.nvvm.bar.sync(i32)
declare void @llvm.nvvm.barrier(i32, i32)
declare void @llvm.nvvm.barrier.sync(i32)
declare void @llvm.nvvm.barrier.sync.cnt(i32, i32)
declare i32 @llvm.nvvm.barrier0.popc(i32)
declare i32 @llvm.nvvm.barrier0.and(i32)

define i32 @f(i32 %n) {
  call void @llvm.nvvm.barrier0()
  call void @llvm.nvvm.bar.sync(i32 %n)
  call void @llvm.nvvm.barrier(i32 1, i32 64)
  call void @llvm.nvvm.barrier.sync(i32 2)
  call void @llvm.nvvm.barrier.sync.cnt(i32 3, i32 32)
  %count = call i32 @llvm.nvvm.barrier0.popc(i32 %n)
  %all = call i32 @llvm.nvvm.barrier0.and(i32 %count)
  ret i32 %all
}
