; run: scripted
; The producers' barrier pairs with the consumers', twice. The load comes after the barrier that dominates the store.
@mailbox = internal addrspace(3) global i32 undef

define ptx_kernel void @specialised(ptr %out) {
entry:
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %produces = icmp ult i32 %tid, 32
  br i1 %produces, label %producer, label %consumer
producer:
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  store i32 1, ptr addrspace(3) @mailbox ; refuted: erase
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  ret void
consumer:
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  %message = load i32, ptr addrspace(3) @mailbox
  store i32 %message, ptr %out
  ret void
}
