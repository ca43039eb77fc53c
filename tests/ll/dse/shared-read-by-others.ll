; run: opt --passes=dse
; This thread ends after its store, but the others go on to the barrier and read it.
; rewrites: none

@tile = internal addrspace(3) global i32 undef

define ptx_kernel void @f(ptr %out) {
entry:
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %is_first = icmp eq i32 %tid, 0
  br i1 %is_first, label %write, label %read
write:
  store i32 1, ptr addrspace(3) @tile
  ret void
read:
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  %x = load i32, ptr addrspace(3) @tile
  store i32 %x, ptr %out
  ret void
}

declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()
declare void @llvm.nvvm.barrier.cta.sync.aligned.all(i32)
