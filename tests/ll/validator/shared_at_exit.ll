; run: scripted
; Shared memory is published when a thread ends, unless no thread can read it any more.
@unread = internal addrspace(3) global i32 undef
@early = internal addrspace(3) global i32 undef
@late = internal addrspace(3) global i32 undef
@visible = addrspace(3) global i32 undef

define ptx_kernel void @kernel(ptr %out) {
  store i32 1, ptr addrspace(3) @unread ; proved: erase
  store i32 1, ptr addrspace(3) @early ; refuted: erase
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  %a = load i32, ptr addrspace(3) @early
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  %b = load i32, ptr addrspace(3) @late
  %sum = add i32 %a, %b
  store i32 %sum, ptr %out ; refuted: erase
  store i32 2, ptr addrspace(3) @early ; proved: erase
  store i32 2, ptr addrspace(3) @late ; refuted: erase
  store i32 2, ptr addrspace(3) @visible ; refuted: erase
  ret void
}
