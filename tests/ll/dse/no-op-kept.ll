; run: opt --passes=dse
; Another pointer, another thread or another iteration may have changed the bytes, or they differ anyway.
; rewrites: none

define void @other_pointer(ptr %p, ptr %q) {
  %x = load i32, ptr %p
  store i32 0, ptr %q
  store i32 %x, ptr %p
  ret void
}

define void @barrier(ptr addrspace(3) %p) {
  %x = load i32, ptr addrspace(3) %p
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  store i32 %x, ptr addrspace(3) %p
  ret void
}

define void @release(ptr addrspace(1) %p, ptr addrspace(3) %flag) {
  %x = load i32, ptr addrspace(1) %p
  store atomic i32 1, ptr addrspace(3) %flag release, align 4
  store i32 %x, ptr addrspace(1) %p
  ret void
}

define void @volatile(ptr %p) {
  %x = load volatile i32, ptr %p
  store i32 %x, ptr %p
  ret void
}

define void @one_path(ptr %p, i1 %c) {
entry:
  br i1 %c, label %then, label %exit
then:
  store i32 1, ptr %p
  %seen = load volatile i32, ptr %p
  br label %exit
exit:
  store i32 1, ptr %p
  ret void
}

define void @negative_zero(ptr %p) {
  call void @llvm.memset.p0.i64(ptr align 16 %p, i8 0, i64 32, i1 false)
  store float -0.0, ptr %p
  ret void
}

define void @earlier_iteration(ptr %p, ptr noalias %sum, i32 %n) {
entry:
  %first = load i32, ptr %p
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  store i32 %first, ptr %p
  %old = atomicrmw add ptr %p, i32 1 monotonic
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

declare void @llvm.nvvm.barrier.cta.sync.aligned.all(i32)
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
